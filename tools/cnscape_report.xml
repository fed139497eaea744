<tool id="cnscape_report" name="cnscape report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>gathers results in one page with a cohort browser, and in a PDF</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>atlas_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>figure_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_0337</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ report
        #for $result in $results
            '$result.extra_files_path'
        #end for
        --title=${quote(str($title))}
        @SCENE@
        --output out
    ]]></command>
    <expand macro="datasets" names="results clinical"/>
    <inputs>
        <param name="results" type="data" format="@RESULTS_FORMATS@" multiple="true" label="Results directories"
            help="That of cnscape run, and those of any analyses of the same cohort. With two runs, the report compares their cohorts.">
            <expand macro="reject_latest_outputs" expected="a results directory"/>
        </param>
        <expand macro="exact_text" argument="--title" label="Title" value="Copy number in a tumour cohort" optional="false"/>
        <expand macro="scene"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="figures" formats="pdf"/>
        <expand macro="output" name="report_pdf" file="report.pdf" format="pdf" title="report as PDF"/>
        <expand macro="output" name="report" file="report.html" format="html" title="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="results" value="figures_run" class="Directory" ftype="directory"/>
            <param name="title" value="Zoë's &lt;b&gt; $cohort"/>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="&lt;h1&gt;Zoë&amp;#39;s &amp;lt;b&amp;gt; $cohort&lt;/h1&gt;"/>
                    <has_text text="The gain at EGFR close up"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="results" value="figures_run" class="Directory" ftype="directory"/>
            <param name="clinical" value="clinical.tsv"/>
            <assert_stderr>
                <has_text text="Error in 'Clinical table': No id in &quot;clinical.tsv&quot; matches a sample"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Puts the results of *cnscape run* and of later analyses into one report: the findings in plain words, the figures, the
regions, what was left out and why, and the methods with the settings that were used.

**Input**

Choose the **results directory** output of each tool.

@SCENE_HELP@

**Output**

- **report**: one page that works offline. It holds every tumour's segments and the clinical columns shown, so share it
  as you would share those.
- **report as PDF**: the same findings, figures and methods, without the browser.
- **figures**: every figure as PDF. *cnscape plot* draws any one as PNG.

**Opening the cohort browser**

Click the eye button of the **report**, then *Browser* under its title. If you see source
text instead of a page, this server does not allow the tool's HTML. Then download the report (the disk button)
and open the file in your web browser, or ask the administrator to add ``cnscape_report`` and ``cnscape_run`` under
*Admin*, *Manage Allowlist*.

In the browser, type a gene, band or position and press Enter. Click the view, then scroll to zoom and drag to pan. Click a region to go
there, or the heatmap to sort the tumours by their value at that position; *Sort* also lists the clinical columns. Point at
anything to read its value. *Save image* and *Save table* download the view.

**Next**

*cnscape plot* draws any locus that you found as a figure for a manuscript.
    ]]></help>
    <expand macro="citations"/>
</tool>
