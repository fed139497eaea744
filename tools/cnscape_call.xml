<tool id="cnscape_call" name="cnscape call" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the recurrent regions in a scanned track</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>method_macros.xml</import>
        <import>atlas_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3961</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ call '$track'
        --method $method.method
        @CALL@
        @COHORT@
        @GENES@
        @ATLAS@
        @LEVELS@
        --seed $seed
        --output out
    ]]></command>
    <expand macro="datasets" names="track cohort"/>
    <inputs>
        <param name="track" type="data" format="tabular" label="Entropy track"
            help="From cnscape scan for the calibrated method, and from cnscape baseline for the published one."/>
        <expand macro="cohort" label="The profiles that were scanned" help="For the calibrated method, the focal segments from cnscape baseline."/>
        <expand macro="build"/>
        <expand macro="method">
            <token name="calibrated">
                <expand macro="calibrated_call"/>
            </token>
            <token name="published">
                <expand macro="published_call"/>
            </token>
        </expand>
        <expand macro="references">
            <expand macro="genes"/>
        </expand>
        <expand macro="reading"/>
        <expand macro="atlas"/>
        <expand macro="levels"/>
        <expand macro="seed"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="summary" file="summary.json" format="json" title="summary"/>
        <expand macro="output" name="arms" file="arms.tsv" title="arms"/>
        <expand macro="output" name="calls" file="calls.tsv" title="region calls"/>
        <expand macro="output" name="regions" file="regions.tsv" title="regions"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="track" value="galaxy_track.tsv"/>
            <param name="cohort" value="galaxy_focal.seg" dbkey="hg19"/>
            <output name="regions">
                <assert_contents>
                    <has_text_matching expression="\ngain_1\t7\t5[45]\d{6}\t55\d{6}\tgain\t0\.666667\t2\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="5">
            <param name="track" value="galaxy_published_track.tsv"/>
            <param name="cohort" value="probes.tsv" dbkey="hg19"/>
            <conditional name="method">
                <param name="method" value="published"/>
            </conditional>
            <output name="regions">
                <assert_contents>
                    <has_text_matching expression="\ngain_1\t7\t5[34]\d{6}\t5[56]\d{6}\tgain\t"/>
                </assert_contents>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_json_property_with_value property="n_tumours" value="6"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="track" value="galaxy_published_track.tsv"/>
            <param name="cohort" value="galaxy_focal.seg" dbkey="hg19"/>
            <assert_stderr>
                <has_text text="is a published track"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Decides which dips of the entropy track are recurrent regions, sets their bounds, and finds the tumours that carry each.
It also tests whole arms and chromosomes. Finding no region is a result, and gives a table with a header only.

@STEPS_HELP@

**Input**

The track, and the very profiles that it was made from, read with the same settings. The calibrated method uses genes to
find deletions that hit different parts of one gene; the published method takes none.

**Output**

@FINDINGS_HELP@

The **regions** come strongest first, with 1-based, inclusive positions. ``prevalence`` is the fraction of tumours that
carry the change, ``amplitude`` is their median log2 ratio, and ``q`` (calibrated) is the false discovery rate::

    region  chrom  start     end       direction  prevalence  amplitude  q
    gain_1  7      55000001  55300000  gain       0.41        2.3        1e-12

The **region calls** have a row for each region and a column for each tumour: -2 (deep loss), -1, 0, 1, 2 (high gain),
or ``NA`` where it was not measured. The **arms** table gives each arm's frequency of gain and loss with a q, and each
tumour's state. The **summary** holds the settings.

**Pitfalls**

Some regions will be inherited variants. The published method calls a fixed fraction of any genome, so most of its weaker
regions are chance.

**Next**

*cnscape annotate* adds genes and tells inherited variants from somatic changes.
    ]]></help>
    <expand macro="citations"/>
</tool>
