<tool id="cnscape_annotate" name="cnscape annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>adds genes, bands and germline evidence to regions</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>method_macros.xml</import>
        <import>atlas_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_0362</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ annotate '$regions'
        @COHORT@
        @GENES@
        @KNOWN_CNV@
        @SEGDUPS@
        $references.no_builtin_cnv
        @CANCER_GENES@
        @ATLAS@
        --germline-rule $germline_rule
        --seed $seed
        --output out
        ## Without normals there is no such table.
        && touch out/normal_regions.tsv
    ]]></command>
    <expand macro="datasets" names="regions cohort"/>
    <inputs>
        <param name="regions" type="data" format="@TABLE_FORMATS@" label="Regions" help="From cnscape call."/>
        <expand macro="cohort" help="The original cohort in which the regions were found."/>
        <expand macro="build"/>
        <expand macro="germline_rule"/>
        <param name="further" type="select" multiple="true" optional="true" display="checkboxes" label="Also write">
            <option value="bed">The regions as BED, for genome browsers</option>
            <option value="normal_regions">The regions found in normals (empty without normals)</option>
        </param>
        <expand macro="references">
            <expand macro="known_cnv"/>
            <expand macro="no_builtin_cnv"/>
            <expand macro="segdups"/>
            <expand macro="genes"/>
            <expand macro="cancer_genes"/>
        </expand>
        <expand macro="reading"/>
        <expand macro="atlas"/>
        <expand macro="seed"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="summary" file="summary.json" format="json" title="summary"/>
        <expand macro="output" name="normal_regions" file="normal_regions.tsv" title="regions in normals">
            <filter>further and 'normal_regions' in further</filter>
        </expand>
        <expand macro="output" name="bed" file="regions.bed" format="bed" title="regions as BED">
            <filter>further and 'bed' in further</filter>
        </expand>
        <expand macro="output" name="region_genes" file="region_genes.tsv" title="genes of the regions"/>
        <expand macro="output" name="annotated" file="regions.tsv" title="annotated regions"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="regions" value="galaxy_regions.tsv"/>
            <param name="cohort" value="cohort.seg" dbkey="hg19"/>
            <output name="annotated">
                <assert_contents>
                    <has_text_matching expression="\tgain\tsomatic\t7p11\.2\t0\.4\tEGFR"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="6">
            <param name="regions" value="galaxy_regions.tsv"/>
            <param name="cohort" value="cohort.seg"/>
            <param name="build" value="hg19"/>
            <param name="germline_rule" value="overlap"/>
            <param name="further" value="bed,normal_regions"/>
            <section name="references">
                <param name="known_cnv" value="galaxy_variants.vcf"/>
                <param name="genes" value="galaxy_genes.bed"/>
            </section>
            <output name="annotated">
                <assert_contents>
                    <has_text_matching expression="\tloss\tgermline\t4q13\.2\t0\.4\tinherited_gene"/>
                </assert_contents>
            </output>
            <output name="bed">
                <assert_contents>
                    <has_text_matching expression="chr7\t55086709\t55279321\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="regions" value="groups.tsv"/>
            <param name="cohort" value="galaxy_cohort.seg" dbkey="hg19"/>
            <assert_stderr>
                <has_text_matching expression="Error in 'Regions': .*chrom"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Names the genes and the band of each region, and weighs whether it arose in the tumours or was inherited. The evidence
comes from breakpoints that cluster, catalogues of inherited variants, segmental duplications and normal samples.

@STEPS_HELP@

**Input**

The regions from *cnscape call*, and the cohort. Common variants are built in for human builds. Add normals if you
have them: they make the classes safer.

**Output**

@FINDINGS_HELP@

@REGIONS_HELP@

The **genes of the regions** have a row for each region and gene; ``rank`` 1 is the likeliest target.

**Next**

*cnscape compare* and *cnscape survival* test the region calls from *cnscape call* against clinical data.
    ]]></help>
    <expand macro="citations"/>
</tool>
