<macros>
    <!-- What plot and report take besides the results. -->
    <xml name="scene">
        <expand macro="labels">
            <token name="first"><option value="none" selected="true">No groups</option></token>
            <token name="last"/>
            <when value="none"/>
        </expand>
        <expand macro="clinical" title="Columns of the clinical table"
            help="Only the columns that you name under Columns of the clinical table are drawn, or saved in a report.">
            <repeat name="shown" title="Column to show" help="A clinical column or a score, such as aneuploidy_score. By default none. A figure holds the first 8.">
                <expand macro="exact_text" argument="--tracks" label="Heading" optional="false"/>
            </repeat>
        </expand>
        <expand macro="atlas_study"/>
        <expand macro="references">
            <expand macro="known_cnv"/>
            <expand macro="genes"/>
        </expand>
    </xml>
    <token name="@SCENE@"><![CDATA[
@LABELS@
@CLINICAL@
#for $entry in $table.shown
    --tracks=${quote(str($entry.tracks))}
#end for
#if $atlas_study
    --atlas-study $atlas_study
#end if
@GENES@
@KNOWN_CNV@
#if $references.cytobands
    --cytobands '$references.cytobands'
#elif $references.server_cytobands
    --cytobands '$references.server_cytobands.fields.path' --build '$references.server_cytobands.fields.dbkey'
#end if
#if $references.chrom_sizes
    --chrom-sizes '$references.chrom_sizes'
#end if
]]></token>
    <token name="@SCENE_HELP@"><![CDATA[
Groups, clinical columns and references apply to the results of *cnscape run* only. If the run had bands,
chromosome sizes or a catalogue of variants of your own, choose them again here.

@CLINICAL_HELP@
]]></token>
</macros>
