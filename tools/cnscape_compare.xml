<tool id="cnscape_compare" name="cnscape compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests changes against groups, each other or expression</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>feature_macros.xml</import>
        <xml name="cohort_name" tokens="name,value,label">
            <param name="@NAME@" type="text" value="@VALUE@" optional="false" label="@LABEL@">
                <validator type="regex" message="Use letters, digits, spaces, _ . and -, and start with a letter or digit.">^[A-Za-z0-9][A-Za-z0-9 _.-]{0,59}\Z</validator>
            </param>
        </xml>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2238</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ compare
        #set $given = $tested
        @TESTED_MATRIX@
        @GROUPS@
        $independent_groups
        #if $cohorts.versus
            --versus '$cohorts.versus' --cohort-names ${quote(str($cohorts.first_name))} ${quote(str($cohorts.second_name))}
        #end if
        $cooccurrence
        #if $gene_calls
            --gene-calls '$gene_calls'
        #end if
        #if $expression
            --expression '$expression'
        #end if
        #set $build_sources = [$tested.matrix]
        @GENOME@
        @GENES@
        --min-carriers $min_carriers
        $no_figures
        --output out
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="clinical gene_calls expression"/>
    <inputs>
        <section name="tested" title="Copy number" expanded="true">
            <expand macro="tested_matrix"/>
        </section>
        <expand macro="optional_groups"/>
        <param argument="--independent-groups" type="boolean" truevalue="--independent-groups" falsevalue="" checked="false"
            label="The clusters come from other data" help="Clusters that were made from this copy number differ by construction, so they get no p-values."/>
        <section name="cohorts" title="A second cohort, in place of groups" expanded="false">
            <param argument="--versus" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of the second cohort"
                help="Of the same kind as the first: arms, gene calls, a gene matrix or scores. To compare regions, give both runs to cnscape report."/>
            <expand macro="cohort_name" name="first_name" value="first" label="Name of the first cohort"/>
            <expand macro="cohort_name" name="second_name" value="second" label="Name of the second cohort"/>
        </section>
        <param argument="--cooccurrence" type="boolean" truevalue="--cooccurrence" falsevalue="" checked="false"
            label="Test which changes occur together or exclude each other"
            help="Done anyway if there are neither groups nor expression. Takes calls; region calls need their regions too."/>
        <param argument="--gene-calls" type="data" format="@TABLE_FORMATS@" optional="true" label="Gene calls of the same run"
            help="With them, two regions of one chromosome are tested as a pair where separate events make them."/>
        <param argument="--expression" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Expression, genes by samples"
            help="To find the genes whose expression follows copy number. Give the gene matrix above, and the regions to rank each one's genes."/>
        <expand macro="test_settings" min_carriers="3"/>
        <expand macro="build" help="Needed only to find the chromosomes of genes that are tested in pairs."/>
        <expand macro="references">
            <expand macro="genes"/>
        </expand>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures">
            <filter>not no_figures</filter>
        </expand>
        <expand macro="output" name="region_expression" file="region_expression.tsv" title="responding genes by region">
            <filter>expression and tested['regions']</filter>
        </expand>
        <expand macro="output" name="correlations" file="expression.tsv" title="expression against copy number">
            <filter>expression</filter>
        </expand>
        <expand macro="output" name="pairs" file="pairs.tsv" title="pairs of changes">
            <filter>cooccurrence or (grouping['source'] == 'none' and not expression and not cohorts['versus'])</filter>
        </expand>
        <expand macro="output" name="confounders" file="confounders.tsv" title="other differences between the groups">
            <filter>grouping['source'] != 'none' or cohorts['versus']</filter>
        </expand>
        <expand macro="output" name="differences" file="differences.tsv" title="differences between the groups">
            <filter>grouping['source'] != 'none' or cohorts['versus']</filter>
        </expand>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <section name="tested">
                <param name="matrix" value="clinical_calls.tsv"/>
                <param name="regions" value="clinical_regions.tsv"/>
            </section>
            <conditional name="grouping">
                <param name="source" value="file"/>
                <param name="groups" value="groups.tsv"/>
            </conditional>
            <param name="cooccurrence" value="true"/>
            <output name="differences">
                <assert_contents>
                    <has_line_matching expression="gain_1\tgain\t7p11\.2 EGFR\tA\t30\t30\t0\.766667\t0\.0666667\t.*"/>
                </assert_contents>
            </output>
            <output name="pairs">
                <assert_contents>
                    <has_line_matching expression="gain_1\t.*EGFR\t.*MYC\t.*\texclusive\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="4"/>
        </test>
        <test expect_num_outputs="6">
            <section name="tested">
                <param name="matrix" value="matrix.tsv"/>
                <param name="regions" value="clinical_regions.tsv"/>
            </section>
            <conditional name="grouping">
                <param name="source" value="survival"/>
                <param name="short_days" value="300"/>
                <param name="long_days" value="700"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <param name="expression" value="expression.tsv"/>
            <param name="no_figures" value="true"/>
            <output name="region_expression">
                <assert_contents>
                    <has_line_matching expression="gain_1\tEGFR\t1\t60\t0\.[6-9].*\tyes"/>
                </assert_contents>
            </output>
            <output name="differences">
                <assert_contents>
                    <has_text_matching expression="EGFR\tvalue\tshort\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="4">
            <section name="tested">
                <param name="matrix" value="galaxy_primary_calls.tsv"/>
            </section>
            <section name="cohorts">
                <param name="versus" value="galaxy_relapse_calls.tsv"/>
                <param name="first_name" value="at diagnosis"/>
                <param name="second_name" value="relapse"/>
            </section>
            <param name="no_figures" value="true"/>
            <output name="differences">
                <assert_contents>
                    <has_line_matching expression="EGFR\tgain\tat diagnosis\t20\t20\t0\.1\t0\.8\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <section name="tested">
                <param name="matrix" value="clinical_calls.tsv"/>
            </section>
            <assert_stderr>
                <has_text text="Give the run's 'regions' as 'Regions of the same run'."/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Answers up to three questions about regions, arms or genes: which differ between groups of tumours, which occur together
or exclude each other, and which genes' expression follows their copy number.

**Input**

@TESTED_MATRIX_HELP@

@CLINICAL_HELP@

Expression has the matrix's shape, with gene symbols in the first column. Log values are best.

**Output**

@FINDINGS_HELP@

In every table ``q`` is the false discovery rate over all of its tests, and ``NA`` marks what could not be tested.

**Differences between the groups** sets the first of two groups against the second, or each of more against the rest.
For calls: the ``frequency`` in the group and in the others, their ``difference``, and the ``odds_ratio`` with 95% limits
(Fisher's exact test). For values: the means, their ``difference``, and ``auc``, the chance that a tumour of the group has
the higher value (Mann–Whitney test). **Other differences** tests batch, the number of changes per tumour and each
clinical column, any of which could explain the result.

**Pairs of changes** gives the tumours that have ``both``, the number ``expected`` from how many changes each tumour has
elsewhere, and whether the pair leans to ``together`` or ``exclusive``. One broad change can cause two of one
chromosome, so such pairs are tested only with the gene calls, which show whether separate events make them.

**Expression against copy number** gives each gene's Spearman ``r``, its ``slope``, and whether it ``responds`` (rises
with copy number, at q ≤ 0.05). **Responding genes by region** ranks them within each region.

**Pitfalls**

Two cohorts also differ by platform and purity. Two changes may exclude each other only because they belong to
different subtypes. A gene that responds need not drive the tumour:
its neighbours in an amplicon often respond too.

**Next**

*cnscape survival* tests the same rows against survival, and *cnscape report* gathers the results.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1093/jnci/22.4.719</citation>
    </expand>
</tool>
