<tool id="cnscape_segment" name="cnscape segment" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>turns probes into segments by circular binary segmentation</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <token name="@PROBES_HELP@">Agilent Feature Extraction files, probe tables, or bin ratios from CNVkit, Control-FREEC, GATK or QDNAseq.</token>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3233</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ segment
        #set $cohort = $jobs.cohort
        @FILES@
        --alpha $reading.alpha
        $reading.no_smoothing
        --output out/cohort.seg
    ]]></command>
    <expand macro="datasets"/>
    <inputs>
        <conditional name="jobs">
            <param name="mode" type="select" label="Segment the arrays" help="The segments are the same either way.">
                <option value="together" selected="true">In one job, giving one SEG file</option>
                <option value="each">In one job each, giving a collection of SEG files</option>
            </param>
            <when value="together">
                <expand macro="cohort" label="Probe-level data" help="@PROBES_HELP@ Choose one dataset, several, or a collection."/>
            </when>
            <when value="each">
                <expand macro="cohort" multiple="false" label="Probe-level data" help="@PROBES_HELP@ Use the collection button to choose a collection."/>
            </when>
        </conditional>
        <expand macro="build" help="If given, it is checked against the positions."/>
        <expand macro="references"/>
        <section name="reading" title="Sensitivity, and how to read the files" expanded="false">
            <param argument="--alpha" type="float" min="0.0001" max="0.2" value="0.01" label="Significance level of each split"
                help="A lower value gives fewer segments."/>
            <param argument="--no-smoothing" type="boolean" truevalue="--no-smoothing" falsevalue="" checked="false"
                label="Keep single-probe outliers" help="One wild probe can hide a real change, so they are normally pulled in."/>
            <expand macro="file_layout"/>
        </section>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="segments" file="cohort.seg" title="segments"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="jobs">
                <param name="mode" value="together"/>
                <param name="cohort" value="array_1.txt,array_2.txt"/>
            </conditional>
            <param name="build" value="hg19"/>
            <output name="segments">
                <assert_contents>
                    <has_text_matching expression="seg\.mean\tnoise\tlog2\n"/>
                    <has_text_matching expression="\narray_1\t7\t53431141\t55568880\t16\t(0\.9|1\.0)\d*\t0\.1\d+\t"/>
                    <has_text_matching expression="\narray_2\t7\t53805601\t55568880\t13\t1\.[012]"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="jobs">
                <param name="mode" value="each"/>
                <param name="cohort" value="probes.tsv"/>
            </conditional>
            <section name="reading">
                <param name="alpha" value="0.001"/>
                <param name="no_smoothing" value="true"/>
            </section>
            <output name="segments">
                <assert_contents>
                    <has_text_matching expression="\nSIM-002-T\t7\t53805601\t\d+\t13\t1\.[012]"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="jobs">
                <param name="mode" value="together"/>
                <param name="cohort" value="probes_truth.seg"/>
            </conditional>
            <assert_stderr>
                <has_text text="probes_truth.seg already holds segments"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A single probe is too noisy to trust. This tool cuts each chromosome of each sample into segments of even copy number,
and gives each its mean log2 ratio. It uses circular binary segmentation with the default settings of the R package
DNAcopy, after pulling in single probes that lie far from all their neighbours. The same data always give the same
segments.

**Input**

Agilent Feature Extraction files (their log10 ratios are converted), bins from a sequencing caller, or a table with a
column for each sample::

    chrom  position  tumour-1  tumour-2
    7      55086725  2.71      -0.04
    7      55098120  2.55      0.11

A file that names no sample takes its dataset's name, or its name in the collection. For many large arrays choose *In one
job each*, so that the server can work on them side by side; give the resulting collection to the next tool as it is.

**Output**

A SEG file, with a row for each segment:

- ``ID``, ``chrom``: the sample and the chromosome.
- ``loc.start``, ``loc.end``: from the first probe to the last, 1-based and inclusive.
- ``num.mark``, ``seg.mean``: the number of probes, and their mean log2 ratio.
- ``noise``: how far the sample's probes scatter about their segments (SD). *cnscape qc* reports it, and the published
  entropy scan takes it as its bandwidth.
- ``log2``: ``seg.mean`` again, because IGV draws the last column.

**Pitfalls**

Slow waves in the data, often from GC content, are cut into segments too; correct them first, or lower the significance
level. A change that only one probe sees is never reported. Samples are not centred here: the next tool does that.

**Next**

*cnscape qc* checks the samples, and *cnscape run* finds the recurrent regions.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1093/biostatistics/kxh008</citation>
        <citation type="doi">10.1093/bioinformatics/btl646</citation>
    </expand>
</tool>
