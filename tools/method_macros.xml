<macros>
    <!-- What `run` shares with its five steps. -->
    <xml name="method">
        <conditional name="method">
            <param argument="--method" type="select" label="Method">
                <option value="calibrated" selected="true">Calibrated: every region has a false discovery rate</option>
                <option value="published">Published: as in Freire et al. 2008</option>
            </param>
            <when value="calibrated"><yield name="calibrated"/></when>
            <when value="published"><yield name="published"/></when>
        </conditional>
    </xml>

    <xml name="calibrated_call">
        <param argument="--max-q" type="float" min="0.000001" max="1" value="0.1" label="Largest false discovery rate (q)"
            help="At 0.1, about one reported region in ten is expected to be chance."/>
        <param argument="--confidence" type="float" min="0.5" max="0.99" value="0.75" label="Confidence of a region's bounds"
            help="The chance that a region holds the gene that is selected for. Higher values give wider regions."/>
    </xml>
    <xml name="published_call">
        <param argument="--quantile" type="float" min="0.0001" max="0.5" value="0.05" label="Fraction of the genome to call"
            help="The paper's threshold calls this fraction of any genome, even of pure noise."/>
    </xml>
    <token name="@CALL@"><![CDATA[
#if $method.method == 'calibrated'
    --max-q $method.max_q --confidence $method.confidence
#else
    --quantile $method.quantile
#end if
]]></token>

    <xml name="published_scan">
        <param argument="--bandwidth" type="float" min="0.001" max="10" optional="true" label="Bandwidth (log2 ratio)"
            help="Values closer than this count as alike. Leave it empty for the probes' noise where known, else 0.25."/>
        <param argument="--normalise" type="select" label="Divide densities by">
            <option value="largest-row" selected="true">The largest sum of any position, as the paper's code does</option>
            <option value="row">Each position's own sum, which misses events that every tumour has</option>
        </param>
        <param argument="--density" type="select" label="Compare each value with those of">
            <option value="chromosome" selected="true">Its chromosome</option>
            <option value="genome">The whole genome, which also shows whole-chromosome events</option>
        </param>
        <param argument="--missing" type="select" label="Where some tumours are not measured">
            <option value="rescale" selected="true">Scale up the others</option>
            <option value="omit">Leave them out, so that gaps become peaks</option>
        </param>
    </xml>
    <token name="@SCAN@"><![CDATA[
#if $method.method == 'published'
    #if str($method.bandwidth)
        --bandwidth $method.bandwidth
    #end if
    --normalise $method.normalise --density $method.density --missing $method.missing
#end if
]]></token>

    <xml name="published_baseline">
        <param argument="--baseline-mb" type="float" min="1" max="500" value="20" label="Remove waves longer than (Mb)"
            help="Smaller values keep only narrower peaks."/>
    </xml>

    <xml name="germline_rule">
        <param argument="--germline-rule" type="select" label="Call a region inherited by"
            help="The paper's rule also discards cancer genes such as CDKN2A, because catalogues cover much of the genome.">
            <option value="evidence" selected="true">The weight of evidence: frequency, extent, shared breakpoints and normals</option>
            <option value="overlap">The paper's rule: over half of it lies in known variants or in peaks of normals</option>
        </param>
    </xml>

    <xml name="no_builtin_cnv">
        <param argument="--no-builtin-cnv" type="boolean" truevalue="--no-builtin-cnv" falsevalue="" checked="false"
            label="Leave out the built-in common variants" help="They are those of the DGV Gold Standard with a frequency of 1% or more."/>
    </xml>

    <xml name="gene_matrix" token_expanded="false">
        <section name="matrix" title="Gene matrix" expanded="@EXPANDED@">
            <conditional name="window">
                <param argument="--window" type="select" label="Take each gene's value from">
                    <option value="paper" selected="true">The gene, 2 kb of promoter and fixed flanks</option>
                    <option value="gene">The gene alone</option>
                    <option value="adaptive">The gene, widened until it holds enough probes</option>
                </param>
                <when value="paper">
                    <param argument="--flank-bp" type="integer" min="0" max="10000000" value="100000" label="Bases on each side"/>
                </when>
                <when value="gene"/>
                <when value="adaptive">
                    <param argument="--min-probes" type="integer" min="1" max="1000" value="5" label="Probes that the window must hold"/>
                    <param argument="--flank-bp" type="integer" min="0" max="10000000" value="1000000" label="Most bases to add on each side"/>
                </when>
            </conditional>
            <param argument="--summary" type="select" label="Where the window holds several values, take">
                <option value="mean" selected="true">The mean</option>
                <option value="median">The median</option>
                <option value="extreme">The one furthest from 0, which shows a deletion of part of a gene</option>
            </param>
        </section>
    </xml>
    <token name="@GENE_MATRIX@"><![CDATA[
--window $matrix.window.window --summary $matrix.summary
#if $matrix.window.window != 'gene'
    --flank-bp $matrix.window.flank_bp
#end if
#if $matrix.window.window == 'adaptive'
    --min-probes $matrix.window.min_probes
#end if
]]></token>

    <token name="@STEPS_HELP@"><![CDATA[
*cnscape run* does all steps at once. One by one, the two methods order them differently:

- calibrated: **baseline**, **scan**, **call**, **annotate**;
- published: **scan**, **baseline**, **call**, **annotate**.

Choose the same method in every step. A step that is given the wrong file says which step should come instead.
]]></token>
    <token name="@REGIONS_HELP@"><![CDATA[
The table of regions has the strongest first. Positions are 1-based and inclusive.

- ``direction``: ``gain`` or ``loss``.
- ``class``: ``somatic`` (arose in the tumours), ``germline`` (inherited), ``artefact``, or ``uncertain`` where the
  evidence does not decide. No region is dropped, and ``evidence`` says why it has its class.
- ``cytoband``: the chromosome band.
- ``genes``: the genes inside, the likeliest target first. ``cancer_genes`` lists the known ones.
- ``prevalence``: the fraction of tumours that carry the focal change.
- ``amplitude``: the carriers' median log2 ratio; one more copy in a pure diploid tumour is 0.58.
- ``q``: the false discovery rate (calibrated method only), weighted by the atlas of TCGA studies. ``cohort_q`` rests
  on your cohort alone.
- ``atlas_studies``: the TCGA studies that share the region.

Large genes at fragile sites break often without driving the cancer.
]]></token>
</macros>
