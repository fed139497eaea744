<tool id="cnscape_scan" name="cnscape scan" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores every position for recurrent change</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>method_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3961</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ scan
        --method $method.method
        @SCAN@
        @COHORT@
        --output out/entropy.tsv
    ]]></command>
    <expand macro="datasets" names="cohort"/>
    <inputs>
        <expand macro="cohort" help="For the calibrated method, the focal segments from cnscape baseline. For the published method, the cohort itself."/>
        <expand macro="build"/>
        <expand macro="method">
            <token name="published">
                <expand macro="published_scan"/>
            </token>
        </expand>
        <expand macro="references"/>
        <expand macro="reading"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="track" file="entropy.tsv" title="entropy track"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="cohort" value="galaxy_focal.seg" dbkey="hg19"/>
            <output name="track">
                <assert_contents>
                    <has_line_matching expression="chrom\tstart\tend\tentropy\tgain\tloss"/>
                    <has_text_matching expression="\n7\t5[45]\d{6}\t55\d{6}\t-\d\d[\d.]*\t\d\d[\d.]*\t0"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <param name="cohort" value="galaxy_cohort.seg" dbkey="hg19"/>
            <conditional name="method">
                <param name="method" value="published"/>
                <param name="bandwidth" value="0.3"/>
            </conditional>
            <output name="track">
                <assert_contents>
                    <has_line_matching expression="chrom\tstart\tend\tentropy"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="The bandwidth is 0.3: as given."/>
            </assert_stderr>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="cohort" value="galaxy_cohort.seg" dbkey="hg19"/>
            <assert_stderr>
                <has_text text="cnscape baseline"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Walks along the genome and scores how unusual the tumours' values are at each position. Where many tumours have a rare
value, the entropy drops; such dips are the candidates for recurrent regions. It needs at least 5 tumours.

@STEPS_HELP@

**Input**

@COHORT_HELP@

**Output**

The **entropy track** has a row for each stretch of the genome, with 1-based, inclusive positions. A lower ``entropy``
(in bits) is stronger evidence. The calibrated method also gives the evidence for a ``gain`` and for a ``loss``, where
higher is stronger::

    chrom  start     end       entropy  gain   loss
    7      55000001  55300000  -86.5    86.5   0

**Pitfalls**

The track has no threshold and no error rate yet, and inherited variants make dips too.

**Next**

*cnscape call* for the calibrated method, *cnscape baseline* for the published one.
    ]]></help>
    <expand macro="citations"/>
</tool>
