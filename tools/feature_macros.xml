<macros>
    <!-- What compare and survival test and draw. -->
    <xml name="tested_matrix">
        <param name="matrix" type="data" format="@TABLE_FORMATS@" label="Regions, arms or genes by samples"
            help="The region calls, arms, gene calls, gene matrix, scores or LOH from cnscape run, the alterations from cnscape oncoprint, or any table with a column for each sample."/>
        <param argument="--regions" type="data" format="@TABLE_FORMATS@" optional="true" label="Regions of the same run"
            help="Gives each region its chromosome, band and genes."/>
        <section name="rows" title="What to test and draw" expanded="false">
            <param argument="--deep" type="boolean" truevalue="--deep" falsevalue="" checked="false"
                label="Count only deep losses and high gains" help="For calls: only -2 and 2 make a carrier."/>
            <repeat name="tested" title="Row to test" help="By default all. Choose before you have seen the results, or q means nothing.">
                <expand macro="exact_text" argument="--features" label="Region, arm, gene or score" optional="false"/>
            </repeat>
            <repeat name="drawn" title="Row to draw" max="12" help="By default the four strongest.">
                <expand macro="exact_text" argument="--show" label="Region, arm, gene or score" optional="false"/>
            </repeat>
        </section>
    </xml>
    <!-- Before @TESTED_MATRIX@, set $given to what holds the parameters above. -->
    <token name="@TESTED_MATRIX@"><![CDATA[
'$given.matrix'
#if $given.regions
    --regions '$given.regions'
#end if
$given.rows.deep
#for $entry in $given.rows.tested
    --features=${quote(str($entry.features))}
#end for
#for $entry in $given.rows.drawn
    --show=${quote(str($entry.show))}
#end for
]]></token>
    <xml name="test_settings" tokens="min_carriers">
        <param argument="--min-carriers" type="integer" min="1" value="@MIN_CARRIERS@" label="Fewest tumours with a change, and without it"
            help="Rarer changes are listed but not tested."/>
        <param argument="--no-figures" type="boolean" truevalue="--no-figures" falsevalue="" checked="false" label="Write the tables only"/>
    </xml>
    <token name="@TESTED_MATRIX_HELP@"><![CDATA[
The matrix has a row for each region, arm or gene and a column for each tumour::

    region  tumour-1  tumour-2  tumour-3
    gain_1  2         0         1
    loss_1  0         -2        NA

If it holds only calls from -2 to 2, gains and losses are tested apart, carriers against everybody else. Other values,
such as log2 ratios, are tested as they are.
]]></token>
</macros>
