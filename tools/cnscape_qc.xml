<tool id="cnscape_qc" name="cnscape qc" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>checks samples for noise, duplicates and swaps</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2428</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ qc
        @COHORT@
        #if $pairs
            --pairs '$pairs'
        #end if
        $no_figures
        --output out
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="cohort pairs"/>
    <inputs>
        <expand macro="cohort" label="Tumour and normal profiles"/>
        <expand macro="build"/>
        <param argument="--pairs" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Tumour-normal pairs"
            help="A table with the columns tumour and normal. Not needed for TCGA barcodes, or for ids like P1-T and P1-N."/>
        <param argument="--no-figures" type="boolean" truevalue="--no-figures" falsevalue="" checked="false" label="Write the tables only"/>
        <expand macro="references"/>
        <expand macro="reading"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures">
            <filter>not no_figures</filter>
        </expand>
        <expand macro="output" name="duplicates" file="duplicates.tsv" title="duplicates"/>
        <expand macro="output" name="pair_checks" file="pairs.tsv" title="tumours against normals"/>
        <expand macro="output" name="samples" file="samples.tsv" title="samples"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="cohort" value="cohort.seg,normals.seg"/>
            <param name="build" value="hg19"/>
            <output name="pair_checks">
                <assert_contents>
                    <has_text_matching expression="\tok\n" n="60"/>
                </assert_contents>
            </output>
            <output name="duplicates">
                <assert_contents>
                    <has_n_lines n="1"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="4"/>
        </test>
        <test expect_num_outputs="5">
            <param name="cohort" value="cohort.seg,normals.seg"/>
            <param name="build" value="hg19"/>
            <param name="pairs" value="qc_pairs.tsv"/>
            <param name="no_figures" value="true"/>
            <output name="pair_checks">
                <assert_contents>
                    <has_text_matching expression="\tSIM-001-N\tSIM-001-T\t.*\tswapped\n"/>
                    <has_text_matching expression="\tSIM-003-T\tSIM-004-N\t.*\tSIM-004-T\tmismatched\n"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="cohort" value="cohort.seg"/>
            <param name="build" value="hg19"/>
            <param name="pairs" value="groups.tsv"/>
            <assert_stderr>
                <has_text text="Head its columns 'tumour' and 'normal'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the samples that deserve a second look before an analysis: noisy ones, tumours with no visible change, one specimen
entered under two patients, and normals that are swapped, contaminated or someone else's. It removes nothing, though the
other tools use only one of a set of duplicates.

**Input**

@COHORT_HELP@

Normals can be among the tumours if their ids mark them, or be given under *Normals, purity, panels, subsets and file layout*.
Where the ids do not say who belongs to whom, add a table::

    tumour    normal
    biopsy-1  blood-7

**Output**

@FINDINGS_HELP@

**Samples** has each sample's ``noise`` (known only from probes), ``n_segments``, ``measured_mb``, the
``altered_fraction``, ``gained_fraction`` and ``lost_fraction`` of its autosomes, and its ``flags``:

- ``noisy``, ``oversegmented``: far above the other tumours, or the other normals.
- ``low coverage``: under 80% as much is measured as in the typical sample.
- ``flat``: a tumour with under 1% altered. It may hold few tumour cells.
- Any verdict below.

**Tumours against normals** has a row for each pair, suspect ones first: how much of each is altered, the rare breakpoints
that they share, their ``correlation``, and a ``verdict``:

- ``swapped``: the normal is altered and the tumour hardly is.
- ``tumour in normal``: the normal has the tumour's changes.
- ``altered normal``: it has other large changes.
- ``mismatched``: its inherited variants do not fit this tumour. ``better_match`` names a tumour that they do fit.
- ``ok``: nothing was found.

**Duplicates** lists samples of two patients that are the same specimen (``duplicate``), and a patient's further tumours,
which resemble the first (``replicate``) or do not (``discordant``).

The **figures** show all samples and all pairs. The **results directory** is for *cnscape report* and *cnscape plot*.

**Pitfalls**

Identity rests on shared rare breakpoints, so it needs samples from one platform, and ``ok`` does not prove a match;
genotypes would. Many leukaemias are truly flat. Purity is not estimated.

**Next**

Remove or relabel what you distrust, then use *cnscape run*.
    ]]></help>
    <expand macro="citations"/>
</tool>
