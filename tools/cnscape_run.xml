<!-- Galaxy sorts a section by name, so the bare name puts the main tool first. -->
<tool id="cnscape_run" name="cnscape" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>run: finds the recurrently gained and lost regions of a tumour cohort</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>method_macros.xml</import>
        <import>atlas_macros.xml</import>
        <token name="@TOOL_NAME@">cnscape run</token>
        <xml name="further" tokens="name,file,title" token_format="tabular">
            <expand macro="output" name="@NAME@" file="@FILE@" format="@FORMAT@" title="@TITLE@">
                <filter>written['further'] and '@NAME@' in written['further']</filter>
            </expand>
        </xml>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3961</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ run
        --method $method.method
        @CALL@
        @SCAN@
        #if $method.method == 'published' and $method.baseline.step == 'keep'
            --no-baseline
        #elif $method.method == 'published'
            --baseline-mb $method.baseline.baseline_mb
        #end if
        @COHORT@
        @GENES@
        @KNOWN_CNV@
        @SEGDUPS@
        $references.no_builtin_cnv
        @CANCER_GENES@
        @ATLAS@
        #if $atlas.atlas_study
            --atlas-study $atlas.atlas_study
        #end if
        @GENE_MATRIX@
        @LEVELS@
        --germline-rule $advanced.germline_rule
        --seed $advanced.seed
        $written.no_report
        --output out
        @SAVE_RESULTS@
        ## Without normals there is no such table.
        && touch out/normal_regions.tsv
    ]]></command>
    <expand macro="datasets" names="cohort"/>
    <inputs>
        <expand macro="cohort"/>
        <expand macro="build"/>
        <expand macro="method">
            <token name="calibrated">
                <expand macro="calibrated_call"/>
            </token>
            <token name="published">
                <expand macro="published_scan"/>
                <conditional name="baseline">
                    <param name="step" type="select" label="Broad changes">
                        <option value="remove" selected="true">Take them off the track</option>
                        <option value="keep">Keep them</option>
                    </param>
                    <when value="remove">
                        <expand macro="published_baseline"/>
                    </when>
                    <when value="keep"/>
                </conditional>
                <expand macro="published_call"/>
            </token>
        </expand>
        <expand macro="references">
            <expand macro="known_cnv"/>
            <expand macro="no_builtin_cnv"/>
            <expand macro="segdups"/>
            <expand macro="genes"/>
            <expand macro="cancer_genes"/>
        </expand>
        <expand macro="reading"/>
        <expand macro="atlas">
            <expand macro="atlas_study"/>
        </expand>
        <expand macro="gene_matrix"/>
        <expand macro="levels"/>
        <section name="written" title="Outputs" expanded="false">
            <param name="further" type="select" multiple="true" optional="true" display="checkboxes" label="Also put in the history"
                help="The results directory always holds every table.">
                <option value="bed">The regions as BED, for genome browsers</option>
                <option value="normal_regions">The regions found in normals (empty without normals)</option>
                <option value="gene_calls">The genes' calls, from -2 to 2</option>
                <option value="loh">The frequency of LOH by arm, region and gene (empty without alleles)</option>
                <option value="gene_loh">Each tumour's LOH by gene (empty without alleles)</option>
                <option value="region_loh">Each tumour's LOH by region (empty without alleles)</option>
                <option value="arm_loh">Each tumour's LOH by arm (empty without alleles)</option>
                <option value="track">The entropy track</option>
                <option value="segments">The cleaned segments</option>
                <option value="summary">The summary of settings and findings, as JSON</option>
            </param>
            <param argument="--no-report" type="boolean" truevalue="--no-report" falsevalue="" checked="false" label="Leave out the report and the figures"/>
        </section>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="germline_rule"/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="further" name="summary" file="summary.json" format="json" title="summary"/>
        <expand macro="further" name="segments" file="cohort.seg" title="segments"/>
        <expand macro="further" name="track" file="entropy.tsv" title="entropy track"/>
        <expand macro="further" name="gene_calls" file="gene_calls.tsv" title="gene calls"/>
        <expand macro="further" name="arm_loh" file="arm_loh.tsv" title="LOH by arm"/>
        <expand macro="further" name="region_loh" file="region_loh.tsv" title="LOH by region"/>
        <expand macro="further" name="gene_loh" file="gene_loh.tsv" title="LOH by gene"/>
        <expand macro="further" name="loh" file="loh.tsv" title="LOH frequencies"/>
        <expand macro="further" name="normal_regions" file="normal_regions.tsv" title="regions in normals"/>
        <expand macro="further" name="bed" file="regions.bed" format="bed" title="regions as BED"/>
        <expand macro="output" name="samples" file="samples.tsv" title="samples"/>
        <expand macro="output" name="atlas_comparison" file="atlas_comparison.tsv" title="comparison with TCGA">
            <filter>atlas['atlas_study']</filter>
        </expand>
        <expand macro="output" name="scores" file="scores.tsv" title="scores"/>
        <expand macro="output" name="arms" file="arms.tsv" title="arms"/>
        <expand macro="output" name="calls" file="calls.tsv" title="region calls"/>
        <expand macro="output" name="region_genes" file="region_genes.tsv" title="genes of the regions"/>
        <expand macro="figures" formats="pdf">
            <filter>not written['no_report']</filter>
        </expand>
        <expand macro="output" name="genome_figure" file="figures/genome.png" format="png" title="genome figure">
            <filter>not written['no_report']</filter>
        </expand>
        <expand macro="output" name="report_pdf" file="report.pdf" format="pdf" title="report as PDF">
            <filter>not written['no_report']</filter>
        </expand>
        <expand macro="output" name="regions" file="regions.tsv" title="regions"/>
        <data name="overview" format="tabular" from_work_dir="overview.tsv" label="@JOB@: regions in brief"/>
        <expand macro="output" name="report" file="report.html" format="html" title="report">
            <filter>not written['no_report']</filter>
        </expand>
        <expand macro="results_directory"/>
        <expand macro="output" name="cnar" file="cnar.tsv" title="gene matrix"/>
    </outputs>
    <tests>
        <test expect_num_outputs="14">
            <param name="cohort" value="cohort.seg" dbkey="hg19"/>
            <section name="atlas">
                <param name="atlas_exclude" value="gbm,lgg"/>
                <param name="atlas_study" value="gbm"/>
            </section>
            <output name="atlas_comparison">
                <assert_contents>
                    <has_text_matching expression="\ngbm\tarm\t20q\tgain\t"/>
                </assert_contents>
            </output>
            <output name="results">
                <extra_files type="file" name="regions.tsv">
                    <assert_contents>
                        <has_text text="EGFR"/>
                    </assert_contents>
                </extra_files>
            </output>
            <output name="regions">
                <assert_contents>
                    <has_text_matching expression="\tgain\tsomatic\t.*\bEGFR\b"/>
                    <has_text_matching expression="\tloss\tsomatic\t.*\bCDKN2A\b"/>
                </assert_contents>
            </output>
            <output name="genome_figure" ftype="png">
                <assert_contents>
                    <has_image_width min="1000"/>
                </assert_contents>
            </output>
            <output name="report">
                <assert_contents>
                    <has_text text="60 tumours"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="15">
            <param name="cohort" value="galaxy_cohort.seg"/>
            <param name="build" value="hg19"/>
            <conditional name="method">
                <param name="method" value="published"/>
                <conditional name="baseline">
                    <param name="step" value="keep"/>
                </conditional>
            </conditional>
            <section name="written">
                <param name="further" value="bed,normal_regions,gene_calls,track,segments,summary"/>
                <param name="no_report" value="true"/>
            </section>
            <output name="regions">
                <metadata name="dbkey" value="hg19"/>
                <assert_contents>
                    <has_text_matching expression="\tgain\tsomatic\t.*\bEGFR\b"/>
                </assert_contents>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_json_property_with_value property="no_baseline" value="true"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="cohort" value="galaxy_small.seg" dbkey="hg19"/>
            <conditional name="method">
                <param name="method" value="published"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression="Error in 'Tumour profiles': .*at least 5"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the regions that the tumours of a cohort gain or lose more often than chance allows, names their genes, and sets
inherited variants apart. It also gives a genes-by-samples matrix, figures and a report. On a human build, the profiles
are all that you need to choose. It takes at least 5 tumours, and finds much more with 100.

**Input**

@COHORT_HELP@

**Output**

Start with the **report**: the leading regions, the findings, the figures, a browser of the cohort and a methods paragraph.
Open it with the eye button. If Galaxy shows its source text, this server does not allow the tool's HTML: download it
and open it in your web browser, or read the **report as PDF**.

@REGIONS_HELP@

- **regions in brief**: their class, q, frequency and first three genes, to read in the history.
- **genes of the regions**: a row for each region and gene; ``rank`` 1 is the likeliest target.
- **region calls**: each tumour's state in each region, from -2 (deep loss) to 2 (high gain).
- **arms**: gains and losses of whole arms and chromosomes, which the regions leave out.
- **gene matrix**: a log2 ratio for each gene and tumour.
- **comparison with TCGA**: if you chose a study, the frequency of each arm and region in both, with a test.
- **scores**: each tumour's aneuploidy and, with alleles, LOH, genome doubling and HRD; see *cnscape scores*.
- **samples**: which samples were used, why the others were not, and their quality.
- **figures**: every figure as PDF. *cnscape plot* draws any one as PNG.
- **results directory**: all tables in one dataset, for *cnscape oncoprint*, *plot*, *report* and *export*.

**Which method?**

Keep the calibrated one unless you want to reproduce the paper. The published method calls 5% of any genome and gives
no error rate.

**Next**

*cnscape compare* and *cnscape survival* test the region calls against clinical data. *cnscape cluster*,
*cnscape classify* and *cnscape gsea* take the gene matrix.
    ]]></help>
    <expand macro="citations"/>
</tool>
