<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.0</token>
    <!-- For tables that cnscape writes. Galaxy counts HTML and JSON as txt, so txt is not among them. -->
    <token name="@TABLE_FORMATS@">tabular,tsv,csv</token>
    <!-- For references, as their publishers give them. -->
    <token name="@TEXT_FORMATS@">tabular,tsv,csv,txt</token>
    <!-- For files that people and callers save. Galaxy types a Windows-1252 table as data, UTF-16 as binary and a GDC
         download as gz, and offers a caller's directory as a collection only if every file in it is accepted. -->
    <token name="@UPLOAD_FORMATS@">data</token>

    <xml name="topics">
        <edam_topics>
            <edam_topic>topic_3958</edam_topic>
            <edam_topic>topic_2640</edam_topic>
        </edam_topics>
    </xml>
    <xml name="packages">
        <requirements>
            <requirement type="package" version="3.14">python</requirement>
            <requirement type="package" version="1.88">biopython</requirement>
            <requirement type="package" version="3.5.2">charset-normalizer</requirement>
            <requirement type="package" version="3.1.6">jinja2</requirement>
            <requirement type="package" version="3.11.2">matplotlib-base</requirement>
            <requirement type="package" version="0.65.1">numba</requirement>
            <requirement type="package" version="2.4.6">numpy</requirement>
            <requirement type="package" version="3.1.5">openpyxl</requirement>
            <requirement type="package" version="3.0.6">pandas</requirement>
            <requirement type="package" version="5.6.0">pypdfium2</requirement>
            <requirement type="package" version="0.24.1">pysam</requirement>
            <requirement type="package" version="5.0.1">reportlab</requirement>
            <requirement type="package" version="1.18.1">scipy</requirement>
            <requirement type="package" version="4.70.1">tqdm</requirement>
            <requirement type="package" version="2.1.0">xopen</requirement>
        </requirements>
    </xml>
    <xml name="requirements">
        <expand macro="packages"/>
        <required_files>
            <include path="cnscape_run.py"/>
            <include path="cnscape_galaxy/" type="prefix"/>
            <include path="lib/" type="prefix"/>
        </required_files>
        <version_command>python '$__tool_directory__/cnscape_run.py' --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1371/journal.pone.0004076</citation>
            <yield/>
        </citations>
        <creator>
            <organization name="cnscape contributors"/>
        </creator>
    </xml>

    <!-- Every command starts with this, followed by the command's name. -->
    <token name="@CNSCAPE@"><![CDATA[
#from shlex import quote
#set $builds = {'hg18': 'hg18', 'hg19': 'hg19', 'hg_g1k_v37': 'hg19', 'b37': 'hg19', 'hg38': 'hg38'}
python '$__tool_directory__/cnscape_run.py' --datasets '$datasets']]></token>
    <!-- Lists every input dataset for cnscape_run.py. `names` are the tool's data parameters outside any section or
         conditional. A dataset's name goes unaltered into JSON, and reaches neither a shell nor a file name. -->
    <token name="@NESTED_DATA_PARAMETERS@">
        cohorts.versus grouping.groups grouping.matrix grouping.regions job.background jobs.cohort lift.chain
        method.cohort method.reading.clinical method.reading.id_map method.reading.normals method.reading.panel
        method.reading.panel_map method.reading.purity method.reading.sex method.track origin.dataset reading.clinical
        reading.id_map reading.normals reading.panel reading.panel_map reading.purity reading.sex
        references.cancer_genes references.chrom_sizes references.cytobands references.genes references.known_cnv
        references.segdups selection.gene_list table.id_map tested.matrix tested.regions what.probes
    </token>
    <xml name="datasets" token_names="">
        <configfiles>
            <configfile name="datasets"><![CDATA[#import json
#set $entries = []
#for $location in """@NAMES@ @NESTED_DATA_PARAMETERS@""".split()
    #set $value = $getVar($location, None)
    #for $dataset in filter(None, $value if isinstance($value, list) else [$value])
        #set $name = $dataset.element_identifier
        #set $argument = $dataset.extra_files_path if $location in ('results', 'run') else $dataset
        #silent $entries.append(dict(location=$location, name=getattr($name, 'unsanitized', $name), path=str($dataset), argument=str($argument)))
    #end for
#end for
#echo json.dumps($entries)
]]></configfile>
        </configfiles>
    </xml>

    <!-- Names that must arrive unchanged, such as a column's. Pass one as OPTION=${quote(str($name))}, never in quotes. -->
    <xml name="exact_text" tokens="argument,label" token_help="" token_value="" token_optional="true">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="regex" message="Give one line of at most 500 characters, without tabs.">^[^\x00-\x1f\x7f]{0,500}\Z</validator>
            <yield/>
        </param>
    </xml>
    <xml name="id_map">
        <param argument="--id-map" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Map of sample ids"
            help="Only if other tables name the samples differently: each sample and its id there, or a GDC sample sheet."/>
    </xml>
    <xml name="subset">
        <repeat name="subsets" title="Subset" help="Analyse only the tumours that have a value in a column of the clinical table.">
            <expand macro="exact_text" argument="--subset" label="Column and value" optional="false" help="For example: subtype=Basal"/>
        </repeat>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" min="0" value="0" label="Random seed"
            help="The same data and seed always give the same result."/>
    </xml>

    <!-- The cohort. A command passes it with @COHORT@, which includes @FILES@ and @GENOME@. -->
    <xml name="cohort" token_multiple="true" token_label="Tumour profiles"
        token_help="A SEG file, probe-level data, or the output of ASCAT, CNVkit, FACETS, GATK and other callers. Choose one dataset or several, or a caller's whole output directory as an archive or a collection.">
        <param name="cohort" type="data" format="@UPLOAD_FORMATS@" multiple="@MULTIPLE@" label="@LABEL@" help="@HELP@">
            <expand macro="reject_latest_outputs" expected="the tumours' segments or probes, as their caller wrote them"/>
        </param>
    </xml>
    <xml name="file_layout">
        <param argument="--scale" type="select" label="Scale of the values" help="log10 ratios look like log2 ratios of impure tumours, so say so if you have them.">
            <option value="auto" selected="true">Recognised from the caller or from the values</option>
            <option value="log2">log2 ratios</option>
            <option value="log10">log10 ratios</option>
            <option value="ratio">Linear ratios (1 is normal)</option>
            <option value="copies">Absolute copy numbers (2 is normal)</option>
        </param>
        <expand macro="exact_text" argument="--columns" label="Column mapping"
            help="Only if the columns are not recognised. By heading or by number, for example: sample=ID,chrom=Chr,start=From,end=To,value=Mean"/>
        <param argument="--position-unit" type="select" label="Unit of the positions">
            <option value="bp" selected="true">Bases</option>
            <option value="kb">Kilobases</option>
            <option value="mb">Megabases</option>
        </param>
        <param argument="--no-build-check" type="boolean" truevalue="--no-build-check" falsevalue="" checked="false"
            label="Skip the check of the build" help="Only for data on a build older than hg18. Genes and bands will be out of place."/>
    </xml>
    <xml name="reading">
        <section name="reading" title="Normals, purity, panels, subsets and file layout" expanded="false">
            <param argument="--normals" type="data" format="@UPLOAD_FORMATS@" multiple="true" optional="true" label="Normal profiles"
                help="A change that normals have too is inherited. Normals with TCGA barcodes are recognised among the tumours."/>
            <param argument="--all-tumours" type="boolean" truevalue="--all-tumours" falsevalue="" checked="false"
                label="Treat all samples as tumours" help="Even those whose ids mark them as normals."/>
            <param argument="--purity" type="data" format="@UPLOAD_FORMATS@" multiple="true" optional="true" label="Purity and ploidy"
                help="A table with the columns sample, purity and ploidy, or the caller's own files. Each sample then gets its own thresholds for calls."/>
            <param argument="--sex" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Sex of the patients"
                help="A table with the columns sample (or patient) and sex."/>
            <param argument="--panel" type="data" format="@UPLOAD_FORMATS@" multiple="true" optional="true" label="Gene panels"
                help="For targeted sequencing: cBioPortal's gene panel file, a gene list or BED. A gene that a panel does not target is not called."/>
            <param argument="--panel-map" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Panel of each sample"
                help="A table with the columns sample and panel, and optionally batch."/>
            <param argument="--chrx" type="select" label="Chromosome X" help="Y is always left out. The published method keeps X only if told to.">
                <option value="auto" selected="true">Keep it in each sample whose sex is given or can be inferred</option>
                <option value="include">Keep it</option>
                <option value="omit">Leave it out</option>
            </param>
            <param argument="--gaps" type="select" label="Gaps between segments" help="What it means that a sample has no segment at a position.">
                <option value="auto" selected="true">Neutral if the caller lists only changes, else unmeasured</option>
                <option value="missing">Unmeasured</option>
                <option value="neutral">Neutral</option>
            </param>
            <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false"
                label="Keep duplicate profiles" help="By default, one of several tumours with the same profile is used."/>
            <expand macro="id_map"/>
            <expand macro="subset"/>
            <param argument="--clinical" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Clinical table"
                help="The table of patients or samples that has the columns of the subset."/>
            <expand macro="file_layout"/>
        </section>
    </xml>
    <token name="@FILES@"><![CDATA[
#if $reading.scale != 'auto'
    --scale $reading.scale
#end if
#if $reading.columns
    --columns=${quote(str($reading.columns))}
#end if
--position-unit $reading.position_unit
$reading.no_build_check
#set $build_sources = $cohort if isinstance($cohort, list) else [$cohort]
#if $getVar('lift.chain', None) or $getVar('lift.server_chain', None)
    ## The datasets are marked with the build that they are lifted from.
    #set $build_sources = []
#end if
@GENOME@
]]></token>
    <token name="@COHORT@"><![CDATA[
@FILES@
$reading.all_tumours
#if $reading.sex
    --sex '$reading.sex'
#end if
#if $reading.panel_map
    --panel-map '$reading.panel_map'
#end if
$reading.keep_duplicates
#if $reading.id_map
    --id-map '$reading.id_map'
#end if
#for $entry in $reading.subsets
    --subset=${quote(str($entry.subset))}
#end for
#if $reading.clinical
    --clinical '$reading.clinical'
#end if
--chrx $reading.chrx --gaps $reading.gaps
]]></token>

    <!-- The genome. Before @GENOME@, set $build_sources to the list of datasets whose dbkey gives the build. -->
    <xml name="build" token_help="It is checked against the positions. For another genome, give its chromosome sizes and genes under References.">
        <param argument="--build" type="select" label="Genome build" help="@HELP@">
            <option value="auto" selected="true">From the dataset, or inferred</option>
            <option value="hg38">hg38 (GRCh38)</option>
            <option value="hg19">hg19 (GRCh37)</option>
            <option value="hg18">hg18 (NCBI36)</option>
        </param>
    </xml>
    <xml name="reference" tokens="kind,argument,label,help" token_multiple="false" token_formats="@TEXT_FORMATS@">
        <param name="server_@KIND@" type="select" multiple="@MULTIPLE@" optional="true" label="@LABEL@ from this server">
            <options from_data_table="cnscape_references">
                <filter type="static_value" column="kind" value="@KIND@"/>
                <filter type="sort_by" column="name"/>
            </options>
        </param>
        <param argument="@ARGUMENT@" type="data" format="@FORMATS@" multiple="@MULTIPLE@" optional="true" label="@LABEL@ from your history" help="@HELP@"/>
    </xml>
    <xml name="references">
        <section name="references" title="References (human builds need none)" expanded="false">
            <yield/>
            <expand macro="reference" kind="cytobands" argument="--cytobands" label="Chromosome bands"
                help="As in UCSC's cytoBand table. Used in place of the server's, or of those built in for hg18, hg19 and hg38."/>
            <param argument="--chrom-sizes" type="data" format="@TEXT_FORMATS@,len" optional="true" label="Chromosome sizes"
                help="The name and length of each chromosome. Only for a genome other than hg18, hg19 and hg38."/>
        </section>
    </xml>
    <token name="@GENOME@"><![CDATA[
#if $build != 'auto'
    --build $build
#else
    #for $key in sorted(set([str($dataset.metadata.dbkey) for $dataset in $build_sources]) & set($builds))
        --build $builds[$key]
    #end for
#end if
#if $references.cytobands
    --cytobands '$references.cytobands'
    #set $reference = $references.cytobands
    @REFERENCE_BUILD@
#elif $references.server_cytobands
    --cytobands '$references.server_cytobands.fields.path' --reference-build '$references.server_cytobands.fields.dbkey'
#end if
#if $references.chrom_sizes
    --chrom-sizes '$references.chrom_sizes'
#end if
]]></token>
    <token name="@REFERENCE_BUILD@"><![CDATA[
#if str($reference.metadata.dbkey) in $builds
    --reference-build $builds[str($reference.metadata.dbkey)]
#end if
]]></token>

    <xml name="genes">
        <expand macro="reference" kind="genes" argument="--genes" label="Genes"
            help="refGene, refFlat, GTF, GFF3, a BioMart export or BED. Used in place of the server's, or of the built-in RefSeq genes."/>
    </xml>
    <token name="@GENES@"><![CDATA[
#if $references.genes
    --genes '$references.genes'
    #set $reference = $references.genes
    @REFERENCE_BUILD@
#elif $references.server_genes
    --genes '$references.server_genes.fields.path' --reference-build '$references.server_genes.fields.dbkey'
#end if
]]></token>

    <xml name="known_cnv">
        <expand macro="reference" kind="known_cnv" argument="--known-cnv" multiple="true" formats="@TEXT_FORMATS@,vcf_bgzip,bcf" label="Catalogues of inherited variants"
            help="DGV, UCSC tables, gnomAD SV or another VCF, or BED. Used together with the server's and the built-in common variants."/>
    </xml>
    <token name="@KNOWN_CNV@"><![CDATA[
#if $references.server_known_cnv
    #for $path, $key in zip(str($references.server_known_cnv.fields.path).split(','), str($references.server_known_cnv.fields.dbkey).split(','))
        --known-cnv '$path' --reference-build '$key'
    #end for
#end if
#for $reference in filter(None, $references.known_cnv)
    --known-cnv '$reference'
    @REFERENCE_BUILD@
#end for
]]></token>

    <xml name="segdups">
        <expand macro="reference" kind="segdups" argument="--segdups" label="Segmental duplications"
            help="UCSC's genomicSuperDups table, to find regions that only echo a paralog. Used in place of the server's, or of those built in."/>
    </xml>
    <token name="@SEGDUPS@"><![CDATA[
#if $references.segdups
    --segdups '$references.segdups'
    #set $reference = $references.segdups
    @REFERENCE_BUILD@
#elif $references.server_segdups
    --segdups '$references.server_segdups.fields.path' --reference-build '$references.server_segdups.fields.dbkey'
#end if
]]></token>

    <xml name="levels">
        <section name="levels" title="Thresholds for calls" expanded="false"
            help="In log2 ratios. A sample whose purity is known gets its own thresholds.">
            <param argument="--shallow-log2" type="float" min="0.01" max="1" value="0.2" label="Smallest gain or loss (call 1 or -1)"/>
            <param argument="--deep-loss-log2" type="float" min="-10" max="-0.05" value="-1.1" label="Deep loss (call -2), at or below"/>
            <param argument="--high-gain-log2" type="float" min="0.05" max="10" value="1.0" label="High gain (call 2), at or above"/>
        </section>
    </xml>
    <token name="@LEVELS@">--shallow-log2=$levels.shallow_log2 --deep-loss-log2=$levels.deep_loss_log2 --high-gain-log2=$levels.high_gain_log2</token>

    <!-- Outputs. Commands write to the directory `out`; cnscape_run.py gives each dataset its build and column names.
         A form preselects the newest dataset that it accepts, so the output that the next tool needs comes last. -->
    <xml name="output" tokens="name,file,title" token_format="tabular">
        <data name="@NAME@" format="@FORMAT@" from_work_dir="out/@FILE@" label="@JOB@: @TITLE@">
            <yield/>
        </data>
    </xml>
    <xml name="findings">
        <data name="findings" format="markdown" from_work_dir="findings.md" label="@JOB@: findings"/>
    </xml>
    <!-- Galaxy spends seconds on the metadata of each PNG, so a tool may give its figures as PDF only. -->
    <xml name="figures" token_formats="png|pdf">
        <collection name="figures" type="list" label="@JOB@: figures">
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(?P&lt;ext&gt;@FORMATS@))$" directory="out/figures"/>
            <yield/>
        </collection>
    </xml>
    <!-- All tables and the summary as one dataset, which plot, report and export read as '$results.extra_files_path'.
         Galaxy downloads html and directory datasets with their files, but previews only html. -->
    <token name="@RESULTS_FORMATS@">html,directory</token>
    <xml name="results_directory">
        <data name="results" format="html" label="@JOB@: results directory"/>
    </xml>
    <token name="@SAVE_RESULTS@"><![CDATA[
&& cp contents.html '$results'
&& mkdir -p '$results.files_path'
&& find out -maxdepth 1 -type f ! -name 'report.*' -exec cp {} '$results.files_path' ';'
]]></token>

    <token name="@FINDINGS_HELP@"><![CDATA[
Start with the **findings**: the result in words, a paragraph for your Methods, and how the input was read.
]]></token>
    <token name="@COHORT_HELP@"><![CDATA[
A SEG file has a row for each segment of each sample, with its log2 ratio::

    ID        chrom  loc.start  loc.end   num.mark  seg.mean
    tumour-1  7      10441      54900012  4912      0.02
    tumour-1  7      54905310   55600190  63        2.71

Other callers' tables, their whole output directories, and probe-level files are recognised; *cnscape import* lists
them. A file that names no sample takes its dataset's name, or its name in the collection. Whatever was converted, guessed or left out is
listed under the job's details (the **i** button, then *Tool Standard Error*).
]]></token>
</macros>
