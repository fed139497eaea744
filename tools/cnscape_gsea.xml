<tool id="cnscape_gsea" name="cnscape gsea" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests gene sets between two groups</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>matrix_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2436</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ gsea
        @MATRIX@
        --gene-sets '$gene_sets'
        @GROUPS@
        --statistic $statistic
        --min-size $advanced.min_size
        --max-size $advanced.max_size
        --permutations $advanced.permutations
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="matrix gene_sets clinical"/>
    <inputs>
        <expand macro="matrix"/>
        <param argument="--gene-sets" type="data" format="@UPLOAD_FORMATS@" label="Gene sets (GMT)"
            help="From MSigDB, for example, with the same kind of gene names as the matrix.">
            <expand macro="reject_latest_outputs" expected="a GMT file of gene sets"/>
        </param>
        <expand macro="groups"/>
        <param argument="--statistic" type="select" label="Count" help="Counting every gene lets one amplicon or deletion pass for a pathway.">
            <option value="loci" selected="true">Each locus once (for copy number)</option>
            <option value="classic">Every gene (classic GSEA, for expression)</option>
        </param>
        <expand macro="matrix_settings">
            <param argument="--min-size" type="integer" min="2" value="5" label="Fewest genes of a set in the matrix"/>
            <param argument="--max-size" type="integer" min="2" value="500" label="Most genes of a set in the matrix"/>
            <param argument="--permutations" type="integer" min="19" max="100000" value="1000" label="Shuffles of the samples"/>
        </expand>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures">
            <filter>not advanced['no_figures']</filter>
        </expand>
        <expand macro="output" name="confounders" file="confounders.tsv" title="other differences between the groups"/>
        <expand macro="output" name="ranking" file="ranking.tsv" title="ranked genes"/>
        <expand macro="output" name="gene_sets_table" file="gene_sets.tsv" title="gene sets"/>
        <expand macro="output" name="summary" file="summary.json" title="summary" format="json"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <param name="gene_sets" value="matrix_sets.gmt"/>
            <conditional name="grouping">
                <param name="source" value="file"/>
                <param name="groups" value="groups.tsv"/>
            </conditional>
            <output name="gene_sets_table">
                <assert_contents>
                    <has_line_matching expression="FOUR_LOCI\t[12]\.\d+\t0\.00\d+\t0\.0[0-4]\d*\t4\t8\t.*\tA\t4\t.*EGFR.*"/>
                    <has_line_matching expression="ONE_ARM\t0\t1\t1\t1\t14\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2"/>
        </test>
        <test expect_num_outputs="6">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <param name="gene_sets" value="matrix_sets.gmt"/>
            <conditional name="grouping">
                <param name="source" value="column"/>
                <param name="group_column" value="subtype"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <param name="statistic" value="classic"/>
            <section name="advanced">
                <param name="no_figures" value="true"/>
            </section>
            <output name="gene_sets_table">
                <assert_contents>
                    <has_line_matching expression="ONE_ARM\t-1\.\d+\t.*\tB\t1\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <param name="gene_sets" value="matrix_sets.gmt"/>
            <conditional name="grouping">
                <param name="source" value="survival"/>
                <param name="short_days" value="300"/>
                <param name="long_days" value="700"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <section name="advanced">
                <param name="min_size" value="100"/>
            </section>
            <assert_stderr>
                <has_text text="No gene set has from 100"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Asks whether the genes of a pathway are, together, higher in one of two groups (gene set enrichment analysis). Genes are
ranked by their difference between the groups, and a set scores high if its genes gather at one end. A set must stand
out both from permuted labels (``label_p``) and from the other genes (``competitive_p``); ``p`` is the larger.

Related genes often lie side by side, and one deletion then moves them all. So by default a set's genes on one locus
count once, and each set is scored without its best locus: no single change can pass for a pathway.

**Input**

@MATRIX_HELP@

A GMT file has a line for each set, with its name, a description and its genes, separated by tabs::

    RTK_SIGNALLING  my own list  EGFR    PDGFRA  MET   PIK3CA  PTEN
    CELL_CYCLE      my own list  CDKN2A  CDK4    CDK6  CCND2   RB1

No gene sets are built in; check the licence of those you bring, KEGG's above all.

@CLINICAL_HELP@

There must be two groups of at least three patients each, and seven or more are needed for small p-values.

**Output**

@FINDINGS_HELP@

- **Gene sets**: each ``gene_set`` with its normalised score ``nes`` (positive if higher in the first group), ``p``,
  the false discovery rate ``q``, its numbers of independent ``loci`` and of genes (``size``), the raw score ``es``, the
  group that it is ``higher_in``, and the genes that make the score (``leading_edge``) with their ``leading_loci``.
- **Ranked genes**: each ``gene``, its signal-to-noise ``score`` and its ``locus``.

@CONFOUNDERS_HELP@

**Pitfalls**

Judge by ``q``: of 200 sets, ten have p below 0.05 by chance. A set that lies wholly on one locus gets a score of 0 and
p = 1. "Higher in one group" may mean lost in the other.

**Next**

*cnscape compare* tests single loci between the groups, and shows whether their genes' expression follows.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1073/pnas.0506580102</citation>
    </expand>
</tool>
