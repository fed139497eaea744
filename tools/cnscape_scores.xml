<tool id="cnscape_scores" name="cnscape scores" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores each tumour for aneuploidy, LOH, genome doubling and HRD</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3233</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ scores
        @COHORT@
        --shallow-log2 $shallow_log2
        $no_figures
        --output out
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="cohort"/>
    <inputs>
        <expand macro="cohort"/>
        <expand macro="build"/>
        <param argument="--shallow-log2" type="float" min="0.01" max="0.99" value="0.2" label="Smallest gain or loss (log2 ratio)"
            help="For the altered fraction."/>
        <param name="cn48" type="boolean" checked="false" label="Also write the 48-class matrix for SigProfiler" help="It needs allele-specific copies."/>
        <param argument="--no-figures" type="boolean" truevalue="--no-figures" falsevalue="" checked="false" label="Write the tables only"/>
        <expand macro="references"/>
        <expand macro="reading"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures" formats="pdf">
            <filter>not no_figures</filter>
        </expand>
        <expand macro="output" name="classes" file="cn48.tsv" title="48-class matrix">
            <filter>cn48</filter>
        </expand>
        <expand macro="output" name="scores" file="scores.tsv" title="scores"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="cohort" value="galaxy_ascat.tar.gz" dbkey="hg19"/>
            <param name="cn48" value="true"/>
            <output name="scores">
                <assert_contents>
                    <has_n_lines n="11"/>
                    <!-- T01 has lost one copy of chromosome 10, which is two arms. -->
                    <has_text_matching expression="\nT01\S*\t2\t0\.0[45]"/>
                    <has_text text="hrd_sum"/>
                </assert_contents>
            </output>
            <output name="classes">
                <assert_contents>
                    <has_n_lines n="49"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="1"/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="cohort" value="matrix.tsv" dbkey="hg19"/>
            <param name="no_figures" value="true"/>
            <assert_stderr>
                <has_text text="Error in 'Tumour profiles': &quot;matrix.tsv&quot; is a gene matrix."/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Describes the genome of each tumour in a few numbers. It works from one tumour up; *cnscape run* gives the same table
for a cohort. These are research measures, not a clinical test.

**Input**

@COHORT_HELP@

The scores of alleles need major and minor copies, as ASCAT, FACETS, PURPLE, Battenberg, Sequenza and PureCN give them.

**Output**

@FINDINGS_HELP@

The **scores** have a row for each tumour. A score that the data cannot support is ``NA``, and ``reason`` says why.

- ``aneuploidy_score``: the number of arms gained or lost (Taylor et al. 2018).
- ``altered_fraction``, ``breakpoint_count``: the fraction of the genome gained or lost, and the changes of level.
- ``loh_fraction``: the fraction of the genome with loss of heterozygosity (LOH).
- ``genome_doubled``: whether the whole genome was doubled.
- ``hrd_loh``, ``hrd_tai``, ``hrd_lst``, ``hrd_sum``: the three scars of homologous recombination deficiency (long LOH,
  telomeric allelic imbalance and large-scale transitions), and their sum.

The **48-class matrix** counts each tumour's segments by copies, heterozygosity and length (Steele et al. 2022).

**Pitfalls**

Counts of breakpoints and scars depend on the platform and the caller, so compare only tumours processed alike.

**Next**

*cnscape compare* and *cnscape survival* test the scores against groups and outcome.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1016/j.ccell.2018.03.007</citation>
        <citation type="doi">10.1038/s41586-022-04738-6</citation>
    </expand>
</tool>
