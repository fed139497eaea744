<tool id="cnscape_project" name="cnscape project" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>turns a cohort into a genes-by-samples matrix</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>method_macros.xml</import>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_3233</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ project
        @COHORT@
        @GENES@
        @GENE_MATRIX@
        @LEVELS@
        --output out/cnar.tsv
        #if 'calls' in str($further).split(',')
            --calls out/gene_calls.tsv
        #end if
        #if 'breakpoints' in str($further).split(',')
            --breakpoints out/gene_breakpoints.tsv
        #end if
    ]]></command>
    <expand macro="datasets" names="cohort"/>
    <inputs>
        <expand macro="cohort"/>
        <expand macro="build"/>
        <expand macro="gene_matrix" expanded="true"/>
        <param name="further" type="select" multiple="true" optional="true" display="checkboxes" label="Also write">
            <option value="calls" selected="true">The genes' calls, from -2 to 2</option>
            <option value="breakpoints">The genes that hold a breakpoint</option>
        </param>
        <expand macro="references">
            <expand macro="genes"/>
        </expand>
        <expand macro="reading"/>
        <expand macro="levels"/>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <expand macro="output" name="gene_breakpoints" file="gene_breakpoints.tsv" title="breakpoints in genes">
            <filter>further and 'breakpoints' in further</filter>
        </expand>
        <expand macro="output" name="gene_calls" file="gene_calls.tsv" title="gene calls">
            <filter>further and 'calls' in further</filter>
        </expand>
        <expand macro="output" name="cnar" file="cnar.tsv" title="gene matrix"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="cohort" value="galaxy_small.seg" dbkey="hg19"/>
            <output name="cnar">
                <metadata name="dbkey" value="hg19"/>
                <assert_contents>
                    <has_line_matching expression="gene\tA\tB\tC"/>
                    <has_line_matching expression="EGFR\t2\.0000\t0\.5000\t0\.0000"/>
                </assert_contents>
            </output>
            <output name="gene_calls">
                <assert_contents>
                    <has_line_matching expression="EGFR\t2\t1\t0"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <param name="cohort" value="galaxy_small.seg"/>
            <param name="build" value="hg19"/>
            <section name="matrix">
                <conditional name="window">
                    <param name="window" value="gene"/>
                </conditional>
                <param name="summary" value="extreme"/>
            </section>
            <section name="reading">
                <param name="panel" value="galaxy_panel.txt"/>
                <param name="panel_map" value="galaxy_panel_map.tsv"/>
                <param name="id_map" value="galaxy_id_map.tsv"/>
                <repeat name="subsets">
                    <param name="subset" value="site=brain"/>
                </repeat>
                <param name="clinical" value="galaxy_sites.tsv"/>
            </section>
            <param name="further" value="calls,breakpoints"/>
            <output name="cnar">
                <metadata name="dbkey" value="hg19"/>
                <assert_contents>
                    <has_line_matching expression="gene\tpatient 2\tpatient 3"/>
                    <has_line_matching expression="PTEN\t0\.0000\t-2\.0000"/>
                </assert_contents>
            </output>
            <output name="gene_calls">
                <assert_contents>
                    <has_line_matching expression="PTEN\tNA\t-2"/>
                </assert_contents>
            </output>
            <output name="gene_breakpoints">
                <assert_contents>
                    <has_text text="PTEN"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="cohort" value="galaxy_small.seg" dbkey="hg19"/>
            <section name="matrix">
                <conditional name="window">
                    <param name="window" value="adaptive"/>
                </conditional>
            </section>
            <section name="references">
                <param name="genes" value="galaxy_genes.bed" dbkey="hg38"/>
            </section>
            <assert_stderr>
                <has_text text="different genome builds (hg19 and hg38)"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each gene one copy-number value in each tumour (CNAR). The result looks like an expression matrix, so tools made
for expression can read it.

**Input**

@COHORT_HELP@

Give the original cohort, not the focal segments from *cnscape baseline*.

**Output**

The **gene matrix** has a row for each gene and a column of log2 ratios for each tumour. A gene with no data in its
window is ``NA``, never 0::

    gene  tumour-1  tumour-2
    EGFR  2.7100    0.4100
    PTEN  -0.7800   NA

The **gene calls** are -2 (deep loss), -1 (loss), 0, 1 (gain) and 2 (high gain), from the gene's own body: a deep loss
of any part counts, and a gain must cover most of it. A gene outside a tumour's panel is ``NA``. The **breakpoints**
list the genes and tumours in which the value steps inside the gene.

**Pitfalls**

Neighbouring genes lie on the same segments and so have nearly the same values: twenty genes at the top of a list may be
one event. The matrix's mean dilutes a deletion of part of a gene, which the calls show.

**Next**

*cnscape cluster* looks for subtypes in the matrix, *cnscape classify* predicts groups or survival, and *cnscape gsea*
tests pathways.
    ]]></help>
    <expand macro="citations"/>
</tool>
