<tool id="cnscape_baseline" name="cnscape baseline" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>takes broad changes off, so that focal ones stand out</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>method_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3435</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ baseline
        --method $method.method
        #if $method.method == 'calibrated'
            #set $cohort = $method.cohort
            #set $reading = $method.reading
            @COHORT@
            --output out/focal.seg
        #else
            '$method.track'
            --baseline-mb $method.baseline_mb
            #set $build_sources = [$method.track]
            @GENOME@
            --output out/entropy.tsv
        #end if
    ]]></command>
    <expand macro="datasets"/>
    <inputs>
        <expand macro="method">
            <token name="calibrated">
                <expand macro="cohort"/>
                <expand macro="reading"/>
            </token>
            <token name="published">
                <param name="track" type="data" format="tabular" label="Entropy track" help="From cnscape scan with the published method."/>
                <expand macro="published_baseline"/>
            </token>
        </expand>
        <expand macro="build"/>
        <expand macro="references"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="focal" file="focal.seg" title="focal segments">
            <filter>method['method'] == 'calibrated'</filter>
        </expand>
        <expand macro="output" name="levelled" file="entropy.tsv" title="levelled track">
            <filter>method['method'] == 'published'</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="method">
                <param name="method" value="calibrated"/>
                <param name="cohort" value="galaxy_cohort.seg" dbkey="hg19"/>
            </conditional>
            <output name="focal">
                <assert_contents>
                    <!-- A gain of 0.5 over the whole chromosome leaves 2 of EGFR's 2.5. -->
                    <has_text_matching expression="\nT01\t7\t\d+\t\d+\t\d+\t2(\.0+)?\t0\.50*\s"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="method">
                <param name="method" value="published"/>
                <param name="track" value="galaxy_published_track.tsv" dbkey="hg19"/>
            </conditional>
            <output name="levelled">
                <assert_contents>
                    <has_line_matching expression="chrom\tstart\tend\tentropy\tbaseline"/>
                    <has_text_matching expression="\n7\t55\d{6}\t\d+\t-[1-9]"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="method">
                <param name="method" value="published"/>
                <param name="track" value="galaxy_cohort.seg" dbkey="hg19"/>
            </conditional>
            <assert_stderr>
                <has_text text="is a file of segments. Choose the entropy track from cnscape scan."/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A gain or loss of a whole arm covers hundreds of genes and hides the short events that point at one. This step takes
such broad changes off.

@STEPS_HELP@

**Calibrated method**

The input is the cohort. Each tumour's own broad level is subtracted from its segments.

@COHORT_HELP@

The **focal segments** are a SEG file in which ``seg.mean`` is what remains and ``baseline`` is what was taken off. They
are for *cnscape scan* and *cnscape call* only; give the other tools the original cohort.

**Published method**

The input is the track from *cnscape scan*. A smooth curve (Whittaker) is subtracted from it. In the **levelled track**
``entropy`` is what remains, in bits, and ``baseline`` is the curve. It goes to *cnscape call*. A focal event inside a
frequent broad one, such as RB1 in glioblastoma, can be lost this way.
    ]]></help>
    <expand macro="citations"/>
</tool>
