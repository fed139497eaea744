<tool id="cnscape_plot" name="cnscape plot" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>draws one figure for a manuscript</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>atlas_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>figure_macros.xml</import>
        <xml name="locus" tokens="default">
            <expand macro="exact_text" argument="--place" label="Locus"
                help="A chromosome (chr7), a range (chr7:54,000,001-56,000,000), a gene (EGFR) or a region (gain_1). Empty means @DEFAULT@."/>
        </xml>
        <xml name="figure_file" tokens="kind">
            <expand macro="output" name="@KIND@" file="figure.@KIND@" format="@KIND@" title="figure as @KIND@">
                <filter>'@KIND@' in formats</filter>
            </expand>
        </xml>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_0337</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ plot
        #if $what.figure == 'analysis'
            $what.drawn
        #else
            $what.figure
        #end if
        '$results.extra_files_path'
        #if str($what.figure) not in ('amplitude', 'regions', 'analysis') and $what.place
            --place=${quote(str($what.place))}
        #end if
        #if $what.figure == 'profile'
            --sample=${quote(str($what.sample))}
            #if $what.probes
                --probes '$what.probes'
            #end if
        #end if
        @SCENE@
        --dpi $dpi
        #for $ending in $formats
            --output 'out/figure.$ending'
        #end for
    ]]></command>
    <expand macro="datasets" names="results clinical"/>
    <inputs>
        <param name="results" type="data" format="@RESULTS_FORMATS@" label="Results directory" help="An output of cnscape run, or of one of the analyses.">
            <expand macro="reject_latest_outputs" expected="a results directory"/>
        </param>
        <conditional name="what">
            <param name="figure" type="select" label="Figure">
                <option value="genome" selected="true">Heatmap of the tumours under the scan</option>
                <option value="significance">Gains and losses mirrored, with gene labels</option>
                <option value="frequency">Frequencies of gain and loss</option>
                <option value="region">One region close up</option>
                <option value="amplitude">Amplitude against prevalence</option>
                <option value="regions">Regions by tumours, with clinical columns</option>
                <option value="cnar">The gene matrix along a chromosome</option>
                <option value="atlas">Frequencies beside those of a TCGA study</option>
                <option value="profile">One tumour's profile</option>
                <option value="analysis">A figure of another tool</option>
            </param>
            <when value="genome"><expand macro="locus" default="the whole genome"/></when>
            <when value="significance"><expand macro="locus" default="the whole genome"/></when>
            <when value="frequency"><expand macro="locus" default="the whole genome"/></when>
            <when value="region"><expand macro="locus" default="the strongest somatic region"/></when>
            <when value="atlas"><expand macro="locus" default="the whole genome"/></when>
            <when value="amplitude"/>
            <when value="regions"/>
            <when value="cnar"><expand macro="locus" default="the chromosome of the strongest region"/></when>
            <when value="profile">
                <expand macro="exact_text" argument="--sample" label="Name of the tumour" optional="false"/>
                <param argument="--probes" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Its probes"
                    help="The probe-level dataset that this tumour came from, to draw under its segments."/>
                <expand macro="locus" default="the whole genome"/>
            </when>
            <when value="analysis">
                <param name="drawn" type="select" label="Which">
                    <option value="quality">qc: quality of the samples</option>
                    <option value="pairs">qc: tumour against normal; compare: pairs of regions</option>
                    <option value="scores">scores: the distribution of each score</option>
                    <option value="oncoprint">oncoprint: genes by tumours</option>
                    <option value="pathways">oncoprint: altered pathways</option>
                    <option value="study">simulate: power by amplitude and prevalence</option>
                    <option value="accuracy">classify: accuracy by number of genes</option>
                    <option value="consensus">cluster: consensus matrix and silhouettes</option>
                    <option value="choice_of_k">cluster: number of clusters</option>
                    <option value="enrichment">gsea: enrichment curves</option>
                    <option value="by_group">compare: values by group</option>
                    <option value="expression">compare: expression against copy number</option>
                    <option value="kaplan_meier">survival: Kaplan-Meier curves</option>
                    <option value="hazard_ratios">survival: hazard ratios</option>
                </param>
            </when>
        </conditional>
        <param name="formats" type="select" multiple="true" optional="false" label="Formats">
            <option value="png" selected="true">PNG</option>
            <option value="pdf" selected="true">PDF</option>
            <option value="svg">SVG</option>
            <option value="tiff">TIFF</option>
        </param>
        <param argument="--dpi" type="integer" min="50" max="1200" value="300" label="Dots per inch of PNG and TIFF"/>
        <expand macro="scene"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="figure_file" kind="tiff"/>
        <expand macro="figure_file" kind="svg"/>
        <expand macro="figure_file" kind="pdf"/>
        <expand macro="figure_file" kind="png"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="results" value="figures_run" class="Directory" ftype="directory"/>
            <conditional name="what">
                <param name="figure" value="region"/>
                <param name="place" value="EGFR"/>
            </conditional>
            <param name="formats" value="png,svg"/>
            <param name="dpi" value="100"/>
            <output name="png" ftype="png">
                <assert_contents>
                    <has_image_width width="720"/>
                </assert_contents>
            </output>
            <output name="svg">
                <assert_contents>
                    <has_text text="EGFR gain"/>
                    <has_text text="Position on chromosome 7 (Mb, hg19)"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="results" value="figures_run" class="Directory" ftype="directory"/>
            <conditional name="what">
                <param name="figure" value="genome"/>
                <param name="place" value="my gene's $name"/>
            </conditional>
            <assert_stderr>
                <has_text text="&quot;my gene's $name&quot; is no chromosome, gene or region"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws one figure from a **results directory**: of another chromosome or gene, split by groups, or in the format that a
journal asks for. Text stays editable in PDF and SVG. A caption is under the job's details (the **i** button, then
*Tool Standard Error*).

**Figures**

Gains are red, losses blue, neutral white and unmeasured grey.

- **Heatmap**: a row for each tumour, under the scan, with the strongest regions labelled.
- **Mirrored**: the evidence for gains upwards and for losses downwards.
- **Frequencies**: the fraction of tumours with a gain or loss of any length; with groups, a panel for each.
- **Close up**: the tumours that carry a region, over its genes and any known inherited variants.
- **Amplitude against prevalence**: whether a region is common, or extreme in a few tumours.
- **Regions by tumours**: which changes go together, over the clinical columns.
- **Gene matrix**: a column for each gene, under the mean of each group.
- **Beside a TCGA study**: the frequencies of gain and loss in both; choose the study below.
- **Profile**: one tumour's segments and probes.

A pixel shows the most extreme value under it, so a narrow peak stays visible and looks wider than it is. A label is the
region's best-ranked gene, which need not be its target; a gene in brackets is merely the nearest.

**Input**

@SCENE_HELP@

**Next**

To look around before you choose a locus, open the browser in the report of *cnscape run* or *cnscape report*.
    ]]></help>
    <expand macro="citations"/>
</tool>
