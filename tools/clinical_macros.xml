<macros>
    <!-- The clinical table. Expand `batch` and `outcome` inside it where the command takes them. -->
    <xml name="clinical" token_optional="true" token_title="Columns and subsets of the clinical table"
        token_help="A row for each patient or sample: text, CSV, Excel, or cBioPortal's file.">
        <param argument="--clinical" type="data" format="@UPLOAD_FORMATS@" optional="@OPTIONAL@" label="Clinical table" help="@HELP@">
            <expand macro="reject_latest_outputs" expected="a table with a row for each patient"/>
        </param>
        <section name="table" title="@TITLE@" expanded="false"
            help="Columns are found from the headings where those are clear. Otherwise the job stops and asks.">
            <expand macro="exact_text" argument="--id-column" label="Column of sample or patient ids"/>
            <expand macro="exact_text" argument="--sheet" label="Sheet of an Excel workbook"/>
            <expand macro="id_map"/>
            <yield/>
        </section>
    </xml>
    <token name="@CLINICAL@"><![CDATA[
#if $clinical
    --clinical '$clinical'
#end if
#if $table.id_column
    --id-column=${quote(str($table.id_column))}
#end if
#if $table.id_map
    --id-map '$table.id_map'
#end if
#if $table.sheet
    --sheet=${quote(str($table.sheet))}
#end if
]]></token>

    <xml name="batch">
        <expand macro="exact_text" argument="--batch-column" label="Column of batches"
            help="By default a column headed batch, else the plate in TCGA barcodes."/>
        <expand macro="subset"/>
    </xml>
    <token name="@SUBSET@"><![CDATA[
#for $entry in $table.subsets
    --subset=${quote(str($entry.subset))}
#end for
]]></token>
    <token name="@BATCH@"><![CDATA[
#if $table.batch_column
    --batch-column=${quote(str($table.batch_column))}
#end if
@SUBSET@
]]></token>

    <xml name="outcome">
        <param argument="--endpoint" type="select" label="Kind of survival" help="Decides which headings are looked for, such as OS.time or PFS_MONTHS.">
            <option value="os" selected="true">Overall (OS)</option>
            <option value="dss">Disease-specific (DSS)</option>
            <option value="pfi">Progression-free interval (PFI)</option>
            <option value="pfs">Progression-free (PFS)</option>
            <option value="dfi">Disease-free interval (DFI)</option>
            <option value="dfs">Disease-free (DFS)</option>
            <option value="rfs">Relapse-free (RFS)</option>
            <option value="efs">Event-free (EFS)</option>
        </param>
        <expand macro="exact_text" argument="--time-column" label="Column of times" help="The time to death, or to the last contact."/>
        <expand macro="exact_text" argument="--follow-up-column" label="Column of times to last contact"
            help="Only where the living have their times in a column of their own."/>
        <param argument="--time-unit" type="select" label="Unit of the times">
            <option value="auto" selected="true">The unit that the heading names</option>
            <option value="days">Days</option>
            <option value="weeks">Weeks</option>
            <option value="months">Months</option>
            <option value="years">Years</option>
        </param>
        <expand macro="exact_text" argument="--status-column" label="Column of statuses" help="It says who died or had the event."/>
        <repeat name="event_values" title="Status that means an event" help="All other statuses then count as censored.">
            <expand macro="exact_text" argument="--event-value" label="Value" optional="false"/>
        </repeat>
    </xml>
    <token name="@OUTCOME@"><![CDATA[
--endpoint $table.endpoint
#if $table.time_column
    --time-column=${quote(str($table.time_column))}
#end if
#if $table.follow_up_column
    --follow-up-column=${quote(str($table.follow_up_column))}
#end if
#if $table.time_unit != 'auto'
    --time-unit $table.time_unit
#end if
#if $table.status_column
    --status-column=${quote(str($table.status_column))}
#end if
#for $entry in $table.event_values
    --event-value=${quote(str($entry.event_value))}
#end for
]]></token>

    <!-- Groups from a file or a column. The tokens `first` and `last` add options, and the body their `when`s.
         Give both tokens, even if empty: Galaxy puts the body in the place of one that is left out. -->
    <xml name="labels" token_label="Groups come from">
        <conditional name="grouping">
            <param name="source" type="select" label="@LABEL@">
                <yield name="first"/>
                <option value="file">A table of samples and groups, such as clusters</option>
                <option value="column">A column of the clinical table</option>
                <yield name="last"/>
            </param>
            <when value="file">
                <param argument="--groups" type="data" format="@UPLOAD_FORMATS@" label="Groups" help="With the columns sample and group.">
                    <expand macro="reject_latest_outputs" expected="a table of samples and their groups"/>
                </param>
                <expand macro="exact_text" argument="--group-column" label="Column of groups" help="Only if the table has several, and none is headed group or cluster."/>
                <expand macro="group_levels"/>
            </when>
            <when value="column">
                <expand macro="exact_text" argument="--group-column" label="Column of groups" optional="false"/>
                <expand macro="group_levels"/>
            </when>
            <yield/>
        </conditional>
    </xml>
    <xml name="group_levels">
        <repeat name="chosen" title="Group to use" help="By default all, in alphabetical order. The last is the reference.">
            <expand macro="exact_text" argument="--levels" label="Name" optional="false"/>
        </repeat>
    </xml>
    <token name="@LABELS@"><![CDATA[
#if $grouping.source == 'file'
    --groups '$grouping.groups'
#end if
#if str($grouping.source) in ('file', 'column')
    #if $grouping.group_column
        --group-column=${quote(str($grouping.group_column))}
    #end if
    #for $entry in $grouping.chosen
        --levels=${quote(str($entry.levels))}
    #end for
#end if
]]></token>

    <!-- Every way to name groups, with the clinical table. A command passes them with @GROUPS@. -->
    <xml name="groups">
        <expand macro="labels">
            <token name="first"/>
            <token name="last"><expand macro="by_survival_option"/></token>
            <expand macro="by_survival"/>
        </expand>
        <expand macro="clinical_for_groups"/>
    </xml>
    <xml name="optional_groups">
        <expand macro="labels">
            <token name="first"><option value="none" selected="true">No groups</option></token>
            <token name="last"><expand macro="by_survival_option"/></token>
            <expand macro="by_survival"/>
            <when value="none"/>
        </expand>
        <expand macro="clinical_for_groups"/>
    </xml>
    <xml name="by_survival_option">
        <option value="survival">Short and long survival in the clinical table</option>
    </xml>
    <xml name="by_survival">
        <when value="survival">
            <param argument="--short-days" type="float" min="0" value="" label="Short: died before this many days"
                help="A patient who was last seen alive this early is in neither group."/>
            <param argument="--long-days" type="float" min="0" value="" label="Long: lived beyond this many days"/>
        </when>
    </xml>
    <xml name="clinical_for_groups">
        <expand macro="clinical" help="A row for each patient or sample: text, CSV, Excel, or cBioPortal's file. Needed if the groups come from it.">
            <expand macro="batch"/>
            <expand macro="outcome"/>
        </expand>
    </xml>
    <token name="@GROUPS@"><![CDATA[
@LABELS@
#if $grouping.source == 'survival'
    --short-days $grouping.short_days --long-days $grouping.long_days
#end if
@CLINICAL@
@BATCH@
@OUTCOME@
]]></token>

    <token name="@CLINICAL_HELP@"><![CDATA[
A table of groups has the columns ``sample`` and ``group``. A clinical table has a row for each patient or sample::

    patient       age  os_days  os_status
    TCGA-02-0001  44   358      deceased
    TCGA-02-0047  78   448      living

Ids are joined by aliquot, sample or patient, and each patient counts once. The job's details (the **i** button, then
*Tool Standard Error*) list what matched, who was left out, and how times and statuses were read: check them.
]]></token>
</macros>
