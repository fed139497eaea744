<tool id="cnscape_import" name="cnscape import" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>turns any caller's files into one clean SEG file</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_0335</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ import
        @COHORT@
        #for $dataset in filter(None, $lift.chain)
            --chain '$dataset'
        #end for
        #if $lift.server_chain
            #for $path, $key in zip(str($lift.server_chain.fields.path).split(','), str($lift.server_chain.fields.dbkey).split(','))
                --chain '$path' --reference-build '$key'
            #end for
        #end if
        #if $lift.chain or $lift.server_chain
            --unmapped out/unmapped.tsv
        #end if
        --output out/cohort.seg
        --samples out/samples.tsv
    ]]></command>
    <expand macro="datasets" names="cohort"/>
    <inputs>
        <expand macro="cohort" label="Copy-number profiles"/>
        <expand macro="build"/>
        <section name="lift" title="Lift to another build" expanded="false" help="Choose the build to lift to under Genome build.">
            <expand macro="reference" kind="chain" argument="--chain" multiple="true" formats="@UPLOAD_FORMATS@" label="Chain files"
                help="UCSC's liftOver chains, such as hg19ToHg38.over.chain.gz."/>
        </section>
        <expand macro="references"/>
        <expand macro="reading"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="unmapped" file="unmapped.tsv" title="segments lost in the lift">
            <filter>lift['chain'] or lift['server_chain']</filter>
        </expand>
        <expand macro="output" name="samples" file="samples.tsv" title="samples"/>
        <expand macro="output" name="segments" file="cohort.seg" title="segments"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="cohort" value="galaxy_small.seg,galaxy_sample.cns" dbkey="hg19"/>
            <output name="segments">
                <assert_contents>
                    <has_text_matching expression="\nA\t7\t54000001\t56000000\t200\t2(\.0+)?\s"/>
                    <has_text_matching expression="\ngalaxy_sample\t7\t54000001\t56000000\t200\t1\.50*\s"/>
                </assert_contents>
            </output>
            <output name="samples">
                <assert_contents>
                    <has_n_lines n="5"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="cohort" value="galaxy_small.seg"/>
            <param name="build" value="hg19"/>
            <section name="reading">
                <param name="normals" value="galaxy_sample.cns"/>
                <param name="gaps" value="missing"/>
            </section>
            <output name="samples">
                <assert_contents>
                    <has_text_matching expression="\ngalaxy_sample\t\S+\tnormal\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <param name="cohort" value="galaxy_small.seg" dbkey="hg19"/>
            <param name="build" value="hg38"/>
            <section name="lift">
                <param name="chain" value="galaxy_shift.chain"/>
            </section>
            <output name="segments">
                <metadata name="dbkey" value="hg38"/>
                <assert_contents>
                    <has_text_matching expression="\nA\t7\t54001001\t56001000\t"/>
                </assert_contents>
            </output>
            <output name="unmapped">
                <assert_contents>
                    <has_text_matching expression="\nC\t10\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="cohort" value="galaxy_small.seg" dbkey="hg19"/>
            <section name="reading">
                <param name="columns" value="value=Bob's $mean"/>
            </section>
            <assert_stderr>
                <has_text text="Bob's $mean"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads the files of a copy-number caller as they are, and writes one SEG file of log2 ratios that IGV, cBioPortal and
GISTIC2 can read. The other cnscape tools read the same files directly; use this one to join many files, or to see how
yours are understood.

**Input**

The output of ASCAT, Battenberg, PURPLE, Sequenza, FACETS, CNVkit, ichorCNA, PureCN, Control-FREEC, QDNAseq, GATK,
DRAGEN, WisecondorX, ChAS, DNAcopy or the GDC. Give a caller's whole directory as an archive, or as a collection whose
elements keep the files' names: each tumour is read once, with its purity, ploidy and alleles. Probes and bins (a probe table, Agilent Feature Extraction, CNVkit, Control-FREEC, QDNAseq) are
segmented. For any other table, name its columns under *Normals, purity, panels, subsets and file layout*.

@COHORT_HELP@

**Output**

The **segments** have the columns above, with 1-based, inclusive positions. The **samples** table has a row for each
sample: its ``patient``, its ``role`` (tumour or normal), whether it is ``used``, and the ``reason`` if not.

To join cohorts of two builds, give a chain file under *Lift to another build*. What could not be lifted is listed.

**Pitfalls**

log10 ratios cannot be told from the log2 ratios of impure tumours, so set *Scale of the values* if you have them. Where a
patient has several tumours, one is used.

**Next**

*cnscape qc* checks the samples, and *cnscape run* finds the recurrent regions.
    ]]></help>
    <expand macro="citations"/>
</tool>
