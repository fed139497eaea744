<tool id="cnscape_classify" name="cnscape classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>predicts groups or survival from a gene matrix</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>matrix_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2990</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ classify
        @MATRIX@
        @GROUPS@
        #if $model
            --model '$model'
        #end if
        --permutations $advanced.permutations
        #if str($advanced.folds)
            --folds $advanced.folds
        #end if
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="matrix clinical model"/>
    <inputs>
        <expand macro="matrix"/>
        <expand macro="labels">
            <token name="first"/>
            <token name="last">
                <expand macro="by_survival_option"/>
                <option value="none">No groups: only predict with a saved model</option>
            </token>
            <expand macro="by_survival"/>
            <when value="none"/>
        </expand>
        <expand macro="clinical_for_groups"/>
        <param argument="--model" type="data" format="@TABLE_FORMATS@" optional="true" label="Saved model to apply, in place of training"
            help="The model of an earlier run. With groups, it is also tested on these samples."/>
        <expand macro="matrix_settings">
            <param argument="--permutations" type="integer" min="19" max="100000" value="199" label="Most shuffles of the labels"
                help="The smallest possible p is 1 over this number plus 1. They stop early once p is clearly large."/>
            <param argument="--folds" type="integer" min="5" value="" optional="true" label="Number of folds"
                help="By default one patient is left out at a time, or a tenth of them if there are over 100."/>
        </expand>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures">
            <filter>not advanced['no_figures'] and not model</filter>
        </expand>
        <expand macro="output" name="confounders" file="confounders.tsv" title="other differences between the groups">
            <filter>not model</filter>
        </expand>
        <expand macro="output" name="model_table" file="model.tsv" title="model">
            <filter>not model</filter>
        </expand>
        <expand macro="output" name="accuracy" file="accuracy.tsv" title="accuracy by number of genes">
            <filter>not model</filter>
        </expand>
        <expand macro="output" name="genes" file="genes.tsv" title="chosen genes">
            <filter>not model</filter>
        </expand>
        <expand macro="output" name="predictions" file="predictions.tsv" title="predictions"/>
        <expand macro="output" name="summary" file="summary.json" title="summary" format="json"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="9">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <conditional name="grouping">
                <param name="source" value="file"/>
                <param name="groups" value="groups.tsv"/>
            </conditional>
            <section name="advanced">
                <param name="permutations" value="19"/>
                <param name="folds" value="10"/>
            </section>
            <output name="summary">
                <assert_contents>
                    <has_json_property_with_value property="p_value" value="0.05"/>
                </assert_contents>
            </output>
            <output name="genes">
                <assert_contents>
                    <has_line_matching expression="EGFR\t7p1.*\tA"/>
                </assert_contents>
            </output>
            <output name="model_table">
                <assert_contents>
                    <has_line_matching expression="EGFR\t0\..*\tA\tB"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2"/>
        </test>
        <test expect_num_outputs="4">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <conditional name="grouping">
                <param name="source" value="none"/>
            </conditional>
            <param name="model" value="matrix_model.tsv"/>
            <output name="predictions">
                <assert_contents>
                    <has_n_lines n="61"/>
                    <has_line_matching expression="SIM-001-T\tB\t.*\t1"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <conditional name="grouping">
                <param name="source" value="survival"/>
                <param name="short_days" value="1"/>
                <param name="long_days" value="700"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <assert_stderr>
                <has_text text="short"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Asks whether two groups of tumours, such as short and long survivors, can be told apart by their genes, and builds a
model that predicts the group of new tumours. Genes are ranked by Fisher's criterion and given to a support vector
machine. Each patient is predicted by a model whose genes, and their number, were chosen without that patient. The whole
procedure is then repeated on shuffled labels, to see what chance alone achieves.

**Input**

@MATRIX_HELP@

@CLINICAL_HELP@

There must be two groups of at least four patients each.

**Output**

@FINDINGS_HELP@

In the **summary**, report ``accuracy`` with its 95% interval (``accuracy_low``, ``accuracy_high``), ``auc`` and
``p_value``. ``best_k_accuracy`` picks the number of genes after seeing the answers, so it is optimistic.

- **Predictions**: each ``sample``, its true ``group``, the ``predicted`` one, the ``score`` (positive for the first
  group), whether it was ``correct``, and the ``n_genes`` used. With a saved model, ``measured`` is the share of the
  model that the sample has values for; below a half there is no prediction.
- **Chosen genes**: each ``gene`` with its ``locus``, the number (``n_folds``) and ``share`` of folds that chose it,
  whether it is ``in_model``, and the group that it is ``higher_in``.
- **Accuracy by number of genes**: for each ``n_genes``, the ``accuracy`` and the range that shuffled labels give.
- **Model**: a sample's score is ``intercept`` plus the sum of ``weight`` × (value − ``mean``) / ``sd``. Above 0 it is
  in the ``positive_group``, else in the ``negative_group``.

@CONFOUNDERS_HELP@

**Pitfalls**

With 40 patients, shuffled labels can reach an accuracy of 0.75: trust the p-value, not the accuracy alone. Twenty genes
on one locus are one finding. If the groups differ in size, compare with ``majority_accuracy``, which always guessing
the larger group gives. Apply a model only to values made in the same way as those it was trained on.

**Next**

*cnscape gsea* tests pathways between the same groups, and *cnscape survival* tests a gene while allowing for age.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1145/1961189.1961199</citation>
    </expand>
</tool>
