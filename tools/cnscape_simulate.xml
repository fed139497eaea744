<tool id="cnscape_simulate" name="cnscape simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>makes a cohort with known truth</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <token name="@JOB@">${tool.name} (${tumours} tumours, seed ${advanced.seed})</token>
        <xml name="loci" tokens="argument,value,label,help">
            <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="true" label="@LABEL@" help="@HELP@">
                <sanitizer><valid initial="string.ascii_letters,string.digits"><add value=" "/><add value="_"/><add value="."/><add value="-"/></valid></sanitizer>
                <validator type="regex" message="Give gene symbols or arms, separated by spaces.">^ *([A-Za-z0-9][A-Za-z0-9_.-]*( +|\Z))*\Z</validator>
            </param>
        </xml>
        <xml name="numbers" tokens="argument,value,label">
            <param argument="@ARGUMENT@" type="text" value="@VALUE@" label="@LABEL@" help="Separated by spaces.">
                <validator type="regex" message="Give numbers such as 0.1, separated by spaces.">^ *([0-9]+(\.[0-9]+)?( +|\Z))+\Z</validator>
            </param>
        </xml>
        <xml name="assays">
            <param argument="--expression-genes" type="integer" min="0" value="500" label="Genes in the expression matrix" help="0 leaves it out."/>
            <param argument="--probes" type="integer" min="0" value="0" label="Tumours to write as a probe table"/>
            <param argument="--agilent" type="integer" min="0" value="0" label="Tumours to write as Agilent Feature Extraction files"/>
            <param argument="--alleles" type="boolean" truevalue="--alleles" falsevalue="" checked="false" label="Write major and minor copies"/>
        </xml>
        <xml name="simulated" tokens="name,file,title" token_when="True">
            <expand macro="output" name="@NAME@" file="@FILE@" title="@TITLE@">
                <filter>job['kind'] != 'study' and @WHEN@</filter>
            </expand>
        </xml>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2426</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ simulate
        --tumours $tumours
        #if $job.kind == 'study'
            --study
            --amplitudes
            #for $word in str($job.amplitudes or '').split()
                ${quote($word)}
            #end for
            --prevalences
            #for $word in str($job.prevalences or '').split()
                ${quote($word)}
            #end for
            #if $job.background
                --background '$job.background'
            #end if
            $job.no_figures
        #else
            --expression-genes $job.expression_genes --probes $job.probes --agilent $job.agilent $job.alleles
        #end if
        #if $job.kind == 'planted'
            --gains
            #for $word in str($job.gains or '').split()
                ${quote($word)}
            #end for
            --losses
            #for $word in str($job.losses or '').split()
                ${quote($word)}
            #end for
            --inherited
            #for $word in str($job.inherited or '').split()
                ${quote($word)}
            #end for
            #if str($job.loh or '').split()
                --loh
                #for $word in str($job.loh).split()
                    ${quote($word)}
                #end for
            #end if
            --prevalence $job.prevalence
        #elif $job.kind == 'null'
            --null
        #end if
        --passengers $advanced.passengers
        --platform $advanced.platform
        --markers $advanced.markers
        --noise $advanced.noise
        --seed $advanced.seed
        #set $build_sources = []
        @GENOME@
        @GENES@
        --output out
    ]]></command>
    <expand macro="datasets"/>
    <inputs>
        <conditional name="job">
            <param name="kind" type="select" label="Make">
                <option value="planted" selected="true">A cohort with planted events</option>
                <option value="null">A null cohort, in which any region found is false</option>
                <option value="study">A study of how well each method finds planted gains</option>
            </param>
            <when value="planted">
                <expand macro="loci" argument="--gains" value="EGFR MYC 20q 1q" label="Genes and arms to gain"
                    help="Separated by spaces. They favour subtypes A and B in turn."/>
                <expand macro="loci" argument="--losses" value="CDKN2A PTEN 13q 18q" label="Genes and arms to lose" help="Likewise."/>
                <expand macro="loci" argument="--inherited" value="UGT2B17" label="Genes in an inherited deletion" help="The normals have these too."/>
                <expand macro="loci" argument="--loh" value="" label="Genes and arms with copy-neutral LOH" help="The tumours then get major and minor copies."/>
                <param argument="--prevalence" type="float" min="0" max="1" value="0.4" label="Fraction of patients with each event"/>
                <expand macro="assays"/>
            </when>
            <when value="null">
                <expand macro="assays"/>
            </when>
            <when value="study">
                <expand macro="numbers" argument="--amplitudes" value="0 0.1 0.2 0.3 0.4 0.8" label="Heights of the gains (log2 ratio)"/>
                <expand macro="numbers" argument="--prevalences" value="0.02 0.05 0.1 0.25" label="Fractions of the tumours that have them"/>
                <param argument="--background" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Real tumours to plant them in"
                    help="A SEG file on the build below. Without one, the tumours are simulated."/>
                <param argument="--no-figures" type="boolean" truevalue="--no-figures" falsevalue="" checked="false" label="Leave out the figure"/>
            </when>
        </conditional>
        <param argument="--tumours" type="integer" min="1" max="50000" value="100" label="Number of tumours"/>
        <param argument="--build" type="select" label="Genome build">
            <option value="auto" selected="true">hg19, or the genome given under References</option>
            <option value="hg38">hg38 (GRCh38)</option>
            <option value="hg19">hg19 (GRCh37)</option>
            <option value="hg18">hg18 (NCBI36)</option>
        </param>
        <expand macro="references">
            <expand macro="genes"/>
        </expand>
        <section name="advanced" title="Passengers, platform and noise" expanded="false">
            <param argument="--passengers" type="float" min="0" max="1000" value="25" label="Mean number of focal passenger events in a tumour"/>
            <param argument="--platform" type="select" label="Platform">
                <option value="array" selected="true">Array: markers all along the genome</option>
                <option value="exome">Exome: markers in coding genes, with gaps</option>
            </param>
            <param argument="--markers" type="integer" min="1" max="5000000" value="240000" label="Number of markers"/>
            <param argument="--noise" type="float" min="0" max="2" value="0.2" label="Typical noise of a probe (SD of its log2 ratio)"/>
            <expand macro="seed"/>
        </section>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <collection name="arrays" type="list" label="@JOB@: simulated Agilent arrays">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.txt$" format="txt" directory="out/arrays"/>
            <filter>job['kind'] != 'study' and job['agilent']</filter>
        </collection>
        <expand macro="simulated" name="probe_table" file="probes.tsv" title="simulated probes" when="job['probes']"/>
        <expand macro="simulated" name="expression" file="expression.tsv" title="simulated expression" when="job['expression_genes']"/>
        <expand macro="simulated" name="purity" file="purity.tsv" title="simulated purity"/>
        <expand macro="simulated" name="clinical" file="clinical.tsv" title="simulated clinical table"/>
        <expand macro="simulated" name="groups" file="groups.tsv" title="simulated subtypes"/>
        <expand macro="simulated" name="carriers" file="carriers.tsv" title="carriers of the planted events"/>
        <expand macro="simulated" name="truth" file="truth.tsv" title="planted events"/>
        <expand macro="simulated" name="normals" file="normals.seg" title="simulated normals"/>
        <expand macro="simulated" name="cohort" file="cohort.seg" title="simulated tumours"/>
        <expand macro="figures">
            <filter>job['kind'] == 'study' and not job['no_figures']</filter>
        </expand>
        <expand macro="output" name="study" file="study.tsv" title="simulation study">
            <filter>job['kind'] == 'study'</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="10">
            <conditional name="job">
                <param name="kind" value="planted"/>
                <param name="gains" value="ERBB2 8q"/>
                <param name="inherited" value=""/>
                <param name="prevalence" value="1"/>
                <param name="probes" value="1"/>
                <param name="agilent" value="2"/>
            </conditional>
            <param name="tumours" value="6"/>
            <section name="advanced">
                <param name="markers" value="2000"/>
            </section>
            <output name="truth">
                <assert_contents>
                    <has_text_matching expression="\nERBB2\tdriver\t17\t378\d{5}\t378\d{5}\tgain\tA\t1\n"/>
                    <has_n_lines n="7"/>
                </assert_contents>
            </output>
            <output_collection name="arrays" type="list" count="2"/>
        </test>
        <test expect_num_outputs="7">
            <conditional name="job">
                <param name="kind" value="null"/>
                <param name="expression_genes" value="0"/>
            </conditional>
            <param name="tumours" value="5"/>
            <param name="build" value="hg38"/>
            <output name="truth">
                <assert_contents>
                    <has_n_lines n="1"/>
                </assert_contents>
            </output>
            <output name="cohort">
                <metadata name="dbkey" value="hg38"/>
                <assert_contents>
                    <has_text_matching expression="\nSIM-005-T\t22\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="job">
                <param name="kind" value="study"/>
                <param name="amplitudes" value="2"/>
                <param name="prevalences" value="0.5"/>
                <param name="background" value="cohort.seg"/>
            </conditional>
            <param name="tumours" value="20"/>
            <output name="study">
                <assert_contents>
                    <has_line_matching expression="quiet\tpublished\t2\t0\.5\t1"/>
                    <has_n_lines n="7"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" count="2"/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="job">
                <param name="kind" value="planted"/>
                <param name="gains" value="EGRF"/>
            </conditional>
            <assert_stderr>
                <has_text text="Cannot plant an event at EGRF"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes up a cohort whose truth is known, to try the other tools or to see what a study of some size can find. Every tumour
has random passenger events; some also have the events that you plant. **None of it comes from a patient**, and every
sample's id starts with ``SIM``.

**Output**

- **Tumours** and **normals**: SEG files. ``SIM-001-N`` is the normal of ``SIM-001-T``.
- **Planted events**: each one's ``name``, ``kind`` (driver, arm, loh or inherited), position, ``direction``, the ``subtype`` that
  it favours, and the ``prevalence`` that came out. **Carriers** has a 1 for each tumour that has it.
- **Subtypes**, **purity** and the **clinical table** (``age``, ``os_days``, ``os_status``). Subtype A dies sooner.
- **Expression**: genes by tumours, following copy number.
- If asked for, the first tumours' **probes**, as a table or as Agilent files.

The **study** repeats Figure 1 of Freire et al. (2008). It plants gains of each height in each share of the tumours, and
gives the area under the ROC curve (``auc``) for the published and the calibrated scan: 1 is perfect and 0.5 is chance.
The ``background`` is plain noise (quiet), tumours' values drawn at random (shuffled) or whole tumours (intact).

**Pitfalls**

Real cohorts are harder: they have waves, batches, subclones and doubled genomes, which these lack. X and Y are not
simulated.

**Next**

Give the tumours to *cnscape run*, and compare its regions with the planted events.
    ]]></help>
    <expand macro="citations"/>
</tool>
