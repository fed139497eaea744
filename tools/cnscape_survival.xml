<tool id="cnscape_survival" name="cnscape survival" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests regions, genes or clusters against survival</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>feature_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2238</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ survival
        #if $grouping.source == 'matrix'
            #set $given = $grouping
            @TESTED_MATRIX@
        #end if
        @LABELS@
        @CLINICAL@
        @SUBSET@
        @OUTCOME@
        #for $entry in $covariates
            --covariate=${quote(str($entry.covariate))}
        #end for
        --min-carriers $min_carriers
        $no_figures
        --output out
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="clinical"/>
    <inputs>
        <expand macro="labels" label="Test against survival">
            <token name="first"><option value="matrix" selected="true">Every region, arm or gene of a matrix</option></token>
            <token name="last"/>
            <when value="matrix">
                <expand macro="tested_matrix"/>
            </when>
        </expand>
        <expand macro="clinical" optional="false">
            <expand macro="subset"/>
            <expand macro="outcome"/>
        </expand>
        <repeat name="covariates" title="Covariate" help="A clinical column to adjust for, such as age or stage.">
            <expand macro="exact_text" argument="--covariate" label="Heading of the column" optional="false"/>
        </repeat>
        <expand macro="test_settings" min_carriers="5"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="output" name="patients" file="patients.tsv" title="patients used"/>
        <expand macro="output" name="medians" file="medians.tsv" title="median survival"/>
        <expand macro="output" name="cox" file="cox.tsv" title="Cox models"/>
        <expand macro="figures">
            <filter>not no_figures</filter>
        </expand>
        <expand macro="output" name="survival" file="survival.tsv" title="survival tests"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <conditional name="grouping">
                <param name="source" value="matrix"/>
                <param name="matrix" value="clinical_calls.tsv"/>
                <param name="regions" value="clinical_regions.tsv"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <repeat name="covariates">
                <param name="covariate" value="age"/>
            </repeat>
            <output name="survival">
                <assert_contents>
                    <has_line_matching expression="gain_1\tgain\t7p11\.2 EGFR\t60\t25\t50\t2\.39\d+\t.*"/>
                </assert_contents>
            </output>
            <output name="cox">
                <assert_contents>
                    <has_text_matching expression="gain_1 \(7p11\.2 EGFR\)\tage\t(0\.9|1\.0)"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="4"/>
        </test>
        <test expect_num_outputs="6">
            <conditional name="grouping">
                <param name="source" value="file"/>
                <param name="groups" value="groups.tsv"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <param name="no_figures" value="true"/>
            <output name="cox">
                <assert_contents>
                    <has_text text="group: A against B&#9;3.688"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="grouping">
                <param name="source" value="column"/>
                <param name="group_column" value="subtype"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <section name="table">
                <repeat name="event_values">
                    <param name="event_value" value="it's $dead"/>
                </repeat>
            </section>
            <assert_stderr>
                <has_text text="no patient has 'it's $dead' in column 'os_status'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Asks whether patients whose tumours carry a change live longer or shorter than the others. It fits a Cox model for every
row of a matrix, or for groups such as clusters, and draws Kaplan–Meier curves with the numbers at risk.

**Input**

@TESTED_MATRIX_HELP@

@CLINICAL_HELP@

**Output**

@FINDINGS_HELP@

The **survival tests** have a row for each gain, loss, gene or group, smallest ``p`` first.

- ``n``, ``carriers``, ``events``: patients measured, those with the change, and deaths (or other events) in all.
- ``hazard_ratio``, ``ci_low``, ``ci_high``: 2 means that carriers die at twice the rate of the others. For log2 values
  it is per unit. The limits are 95%.
- ``logrank_p``: the log-rank test, without covariates. ``score_p``: the same test adjusted for them.
- ``p``: the one to report. Those two are too small when a few carriers happen to die early; this one is not.
- ``q``: the false discovery rate, over everything that was tested.

For the rows that are drawn, **Cox models** lists every term, covariates included, and **median survival** the patients,
events and median of each curve. **Patients used** gives each sample's time and event as they were read, or why it was
left out.

**Pitfalls**

Among thousands of genes some always have a small ``p``: go by ``q``. Neighbouring genes share one event, so a hundred
significant genes may be one finding. A change that is commoner in the old looks harmful until you adjust for age. Cox's
model assumes a constant hazard ratio, so be wary of curves that cross.

**Next**

*cnscape compare* shows what else differs between the groups, and *cnscape report* gathers the results.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1111/j.2517-6161.1972.tb00899.x</citation>
        <citation type="doi">10.1016/j.ajhg.2020.06.003</citation>
    </expand>
</tool>
