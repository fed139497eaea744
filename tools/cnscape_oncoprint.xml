<tool id="cnscape_oncoprint" name="cnscape oncoprint" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>shows the alterations of genes and pathways in each tumour</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_0337</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ oncoprint '$run.extra_files_path'
        #if $mutations
            --mutations '$mutations'
        #end if
        #if $selection.source == 'typed'
            --gene-list=${quote(str($selection.symbols))}
        #elif $selection.source == 'file'
            --gene-list '$selection.gene_list'
        #end if
        #if $gene_sets
            --gene-sets '$gene_sets'
        #end if
        #if $id_map
            --id-map '$id_map'
        #end if
        $no_figures
        #set $build_sources = []
        @GENOME@
        --output out
        @SAVE_RESULTS@
    ]]></command>
    <expand macro="datasets" names="run mutations gene_sets id_map"/>
    <inputs>
        <param name="run" type="data" format="@RESULTS_FORMATS@" label="Results directory" help="From cnscape run.">
            <expand macro="reject_latest_outputs" expected="the results directory of cnscape run"/>
        </param>
        <param argument="--mutations" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Mutations (MAF)"
            help="Somatic mutations in Mutation Annotation Format, on the run's build."/>
        <conditional name="selection">
            <param name="source" type="select" label="Genes to show">
                <option value="regions" selected="true">The first gene of each somatic region</option>
                <option value="typed">Those that I type</option>
                <option value="file">Those in a dataset</option>
            </param>
            <when value="regions"/>
            <when value="typed">
                <param name="symbols" type="text" value="" optional="false" label="Gene symbols" help="Separated by spaces or commas. Aliases such as HER2 work.">
                    <validator type="regex" message="Give gene symbols, separated by spaces or commas.">^[ ,]*[A-Za-z0-9][A-Za-z0-9_., -]*\Z</validator>
                </param>
            </when>
            <when value="file">
                <param argument="--gene-list" type="data" format="@UPLOAD_FORMATS@" label="Gene list" help="A symbol on each line.">
                    <expand macro="reject_latest_outputs" expected="a list of gene symbols"/>
                </param>
            </when>
        </conditional>
        <param argument="--gene-sets" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Pathways"
            help="A GMT file, or a table with the columns pathway, gene and role. By default, the ten oncogenic pathways of Sanchez-Vega et al. (2018)."/>
        <expand macro="id_map"/>
        <param argument="--no-figures" type="boolean" truevalue="--no-figures" falsevalue="" checked="false" label="Write the tables only"/>
        <expand macro="build" help="The run's own is used. For a genome of your own, give its chromosome sizes again under References."/>
        <expand macro="references"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="results_directory"/>
        <expand macro="figures" formats="pdf">
            <filter>not no_figures</filter>
        </expand>
        <expand macro="output" name="pathway_alterations" file="pathway_alterations.tsv" title="alterations by pathway"/>
        <expand macro="output" name="gene_frequencies" file="gene_frequencies.tsv" title="frequencies by gene"/>
        <expand macro="output" name="pathways" file="pathways.tsv" title="pathways"/>
        <expand macro="output" name="alterations" file="alterations.tsv" title="alterations"/>
        <expand macro="findings"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="run" value="clinical_run" class="Directory" ftype="directory"/>
            <output name="gene_frequencies">
                <assert_contents>
                    <has_text_matching expression="\namplified_gene\t.*\b0\.666"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="run" value="clinical_run" class="Directory" ftype="directory"/>
            <conditional name="selection">
                <param name="source" value="typed"/>
                <param name="symbols" value="amplified_gene, EGRF"/>
            </conditional>
            <param name="no_figures" value="true"/>
            <assert_stderr>
                <has_text_matching expression="Error: .*EGRF"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws genes by tumours, with amplifications, deep deletions, loss of heterozygosity (LOH) and mutations, and marks the
loss of both copies. It also gives the fraction of tumours in which each pathway is altered.

**Input**

The **results directory** of *cnscape run* and, if you have one, a MAF file::

    Hugo_Symbol  Chromosome  Start_Position  Variant_Classification  Tumor_Sample_Barcode
    TP53         17          7577120         Missense_Mutation       tumour-1

LOH is shown if the caller gave major and minor copies.

**Output**

@FINDINGS_HELP@

- **alterations**: a row for each gene and a column for each tumour. **alterations by pathway** is the same for pathways.
- **frequencies by gene**: how many tumours have each kind of alteration, out of those in which it could be seen.
- **pathways**: the fraction of tumours altered in each. An amplification counts for an oncogene, and a deletion for a
  tumour suppressor.

**Pitfalls**

A tumour that the MAF file does not mention counts as not sequenced, and is left out of the mutation frequencies. Every
mutation that changes the protein is counted, passengers included, so long genes look more often altered.

**Next**

*cnscape compare* and *cnscape survival* take the alterations, and *cnscape report* gathers the results.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1016/j.cell.2018.03.035</citation>
    </expand>
</tool>
