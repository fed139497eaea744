<macros>
    <!-- What classify, cluster and gsea share. A command passes all of it with @MATRIX@. -->
    <xml name="matrix">
        <param name="matrix" type="data" format="@TABLE_FORMATS@" label="Gene matrix"
            help="A row for each gene and a column for each sample: the output of cnscape project or cnscape run, or expression."/>
    </xml>
    <xml name="matrix_settings">
        <expand macro="build" help="Tells which genes are neighbours. Without a build or a file of genes, loci are found by correlation alone."/>
        <expand macro="references">
            <expand macro="genes"/>
        </expand>
        <section name="advanced" title="Advanced options" expanded="false">
            <yield/>
            <param argument="--locus-r" type="float" min="0.1" max="0.999" value="0.7" label="Correlation above which genes are one locus"/>
            <expand macro="seed"/>
            <param argument="--no-figures" type="boolean" truevalue="--no-figures" falsevalue="" checked="false" label="Write the tables only"/>
        </section>
    </xml>
    <token name="@MATRIX@"><![CDATA[
'$matrix'
#set $build_sources = [$matrix]
@GENOME@
@GENES@
--locus-r $advanced.locus_r
--seed $advanced.seed
$advanced.no_figures
--output out
]]></token>

    <token name="@MATRIX_HELP@"><![CDATA[
The matrix has a row for each gene and a column for each sample::

    gene  tumour-1  tumour-2  tumour-3
    EGFR  2.71      0.41      0.02
    PTEN  -0.78     NA        -0.05

Rows with the same name are averaged. Genes that are constant, or missing in over a fifth of the samples, are left out.
A **locus** is a run of neighbouring genes that move as one, and so are one piece of evidence.
]]></token>
    <token name="@CONFOUNDERS_HELP@"><![CDATA[
**Other differences** tests each column of the clinical table, and the batch, between the groups (``variable``, ``n``,
``test``, ``p``, ``q`` and the ``detail`` in words). One that differs, such as age, may be the real cause of the result.
]]></token>
</macros>
