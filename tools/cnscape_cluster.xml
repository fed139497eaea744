<tool id="cnscape_cluster" name="cnscape cluster" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds subtypes in a gene matrix, if there are any</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>clinical_macros.xml</import>
        <import>matrix_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3432</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ cluster
        @MATRIX@
        @CLINICAL@
        @BATCH@
        --top-genes $top_genes
        --max-k $max_k
        --algorithm $method.algorithm
        #if $method.algorithm == 'hierarchical'
            --linkage $method.linkage
        #end if
        --distance $advanced.distance
        --min-variance $advanced.min_variance
        #if str($advanced.k)
            --k $advanced.k
        #end if
        --resamples $advanced.resamples
        --nulls $advanced.nulls
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="matrix clinical"/>
    <inputs>
        <expand macro="matrix"/>
        <param argument="--top-genes" type="integer" min="1" value="5000" label="Number of most variable genes to use"/>
        <param argument="--max-k" type="integer" min="2" max="20" value="6" label="Most clusters to try"/>
        <conditional name="method">
            <param argument="--algorithm" type="select" label="Algorithm">
                <option value="hierarchical" selected="true">Hierarchical</option>
                <option value="kmeans">K-means</option>
            </param>
            <when value="hierarchical">
                <param argument="--linkage" type="select" label="Linkage" help="Average and complete linkage tend to split off single tumours.">
                    <option value="ward" selected="true">Ward</option>
                    <option value="average">Average</option>
                    <option value="complete">Complete</option>
                </param>
            </when>
            <when value="kmeans"/>
        </conditional>
        <expand macro="clinical" help="To see whether the clusters follow batch, age or another column.">
            <expand macro="batch"/>
        </expand>
        <expand macro="matrix_settings">
            <param argument="--distance" type="select" label="Distance between tumours">
                <option value="euclidean" selected="true">Euclidean</option>
                <option value="pearson">Pearson: the pattern of changes, whatever their size</option>
            </param>
            <param argument="--min-variance" type="float" min="0" value="0" label="Use only genes with a variance above"/>
            <param argument="--k" type="integer" min="2" max="20" value="" optional="true" label="Take this many clusters, whatever the test says"/>
            <param argument="--resamples" type="integer" min="50" max="10000" value="1000" label="Resamples of the tumours"/>
            <param argument="--nulls" type="integer" min="19" max="10000" value="99" label="Cohorts without subtypes to test against"/>
        </expand>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures">
            <filter>not advanced['no_figures']</filter>
        </expand>
        <expand macro="output" name="confounders" file="confounders.tsv" title="other differences between the clusters"/>
        <expand macro="output" name="assignments" file="assignments.tsv" title="clusters for every k"/>
        <expand macro="output" name="choice_of_k" file="choice_of_k.tsv" title="evidence for each k"/>
        <expand macro="output" name="markers" file="markers.tsv" title="marker loci"/>
        <expand macro="output" name="alterations" file="cluster_alterations.tsv" title="alterations of the clusters"/>
        <expand macro="output" name="clusters" file="clusters.tsv" title="clusters"/>
        <expand macro="output" name="summary" file="summary.json" title="summary" format="json"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="10">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <param name="clinical" value="clinical.tsv"/>
            <output name="summary">
                <assert_contents>
                    <has_json_property_with_value property="k" value="2"/>
                </assert_contents>
            </output>
            <output name="markers">
                <assert_contents>
                    <has_line_matching expression="1\t20q.*\thigher\t.*"/>
                </assert_contents>
            </output>
            <output name="confounders">
                <assert_contents>
                    <has_line_matching expression="subtype\t60\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="4"/>
        </test>
        <test expect_num_outputs="9">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <conditional name="method">
                <param name="algorithm" value="kmeans"/>
            </conditional>
            <param name="clinical" value="clinical.tsv"/>
            <section name="table">
                <repeat name="subsets">
                    <param name="subset" value="subtype=A"/>
                </repeat>
            </section>
            <section name="advanced">
                <param name="k" value="3"/>
                <param name="resamples" value="50"/>
                <param name="no_figures" value="true"/>
            </section>
            <output name="clusters">
                <assert_contents>
                    <has_n_lines n="31"/>
                    <has_line_matching expression="SIM-\d+-T\t3"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="matrix" value="matrix.tsv" dbkey="hg19"/>
            <section name="advanced">
                <param name="min_variance" value="50"/>
            </section>
            <assert_stderr>
                <has_text text="No gene has a variance above 50"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Asks whether the cohort falls into subtypes. The tumours are clustered many times, each time with a fifth of them left
out, and those that keep falling together form a cluster (consensus clustering). That gives clusters for any data, so
they are tested against cohorts without subtypes, made by permuting chromosomes among tumours with a similar load of
changes. If the clusters are no tighter than those, the answer is k = 1: no subtypes.

**Input**

@MATRIX_HELP@

It takes 6 to 10,000 tumours, and uses one tumour of each patient. The clinical table is optional.

**Output**

@FINDINGS_HELP@

- **Clusters**: each ``sample`` and its ``cluster``, the largest first. With no subtypes, all are in cluster 1.
- **Alterations of the clusters**: what the tumours of each cluster have, with its frequency inside and outside.
- **Marker loci**: for each ``cluster``, every ``locus`` that is clearly higher or lower (``direction``) than in the
  other tumours, with the ``effect`` in standard deviations, ``mean_inside``, ``mean_outside``, ``n_genes`` and ``genes``.
- **Evidence for each k**: the ``gap`` (how much tighter than cohorts without subtypes) with its SD, their range,
  and ``p``; the mean ``silhouette`` (above 0.5 is clear, below 0.25 weak); ``pac``, the share of pairs of tumours that
  are neither reliably together nor apart; and the size of the ``smallest`` cluster.
- **Clusters for every k**: ``sample``, ``k``, ``cluster`` and ``silhouette``.

@CONFOUNDERS_HELP@

**Pitfalls**

Sharp blocks in the consensus figure do not prove subtypes; the p-value is the evidence. Clusters that follow the batch
are an artefact until shown otherwise. If one locus is the only marker, the clusters are just its carriers and the rest.
Do not test the markers between the clusters: the clusters were made from them.

**Next**

Give the clusters as groups to *cnscape survival*, to see whether they matter to the patients.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1023/A:1023949509487</citation>
    </expand>
</tool>
