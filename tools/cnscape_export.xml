<tool id="cnscape_export" name="cnscape export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>writes results for GISTIC2 pipelines, cBioPortal, GSEA, browsers and Excel</description>
    <macros>
        <import>macros.xml</import>
        <import>dataset_macros.xml</import>
        <import>clinical_macros.xml</import>
        <xml name="identifier" tokens="argument,value,label,help">
            <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="false" label="@LABEL@" help="@HELP@">
                <sanitizer>
                    <valid initial="string.ascii_letters,string.digits"><add value="_"/></valid>
                </sanitizer>
                <validator type="regex" message="Use letters, digits and _ only.">^[A-Za-z0-9_]+\Z</validator>
            </param>
        </xml>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_0335</edam_operation>
    </edam_operations>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
        @CNSCAPE@ export '$results.extra_files_path'
        --format ${' '.join(str($formats).split(','))}
        $all_regions
        --study-id '$portal.study_id' --cancer-type '$portal.cancer_type'
        @GROUPS@
        #set $build_sources = []
        @GENOME@
        @GENES@
        --output out
        #if 'cbioportal' in str($formats).split(',')
            && cd out && python -m zipfile -c cbioportal.zip meta_* data_* case_lists
        #end if
    ]]></command>
    <expand macro="datasets" names="results clinical"/>
    <inputs>
        <param name="results" type="data" format="@RESULTS_FORMATS@" label="Results directory"
            help="From cnscape run. An Excel workbook can be made from any cnscape tool's results directory.">
            <expand macro="reject_latest_outputs" expected="a results directory"/>
        </param>
        <param name="formats" argument="--format" type="select" multiple="true" optional="false" label="Write">
            <option value="gistic2" selected="true">GISTIC2's files</option>
            <option value="cbioportal">A cBioPortal study</option>
            <option value="gct">GCT and CLS, for GSEA and GenePattern</option>
            <option value="bed">Tracks for IGV and UCSC</option>
            <option value="xlsx">An Excel workbook</option>
        </param>
        <param argument="--all-regions" type="boolean" truevalue="--all-regions" falsevalue="" checked="false"
            label="Include germline and artefact regions" help="GISTIC2's and cBioPortal's files cannot show the class."/>
        <section name="portal" title="cBioPortal" expanded="false">
            <expand macro="identifier" argument="--study-id" value="cnscape_study" label="Study identifier" help="Unique in your portal."/>
            <expand macro="identifier" argument="--cancer-type" value="mixed" label="Cancer type" help="An OncoTree code that your portal knows, such as gbm."/>
        </section>
        <expand macro="optional_groups"/>
        <expand macro="build" help="The run's own is used. For a genome of your own, give its chromosome sizes and genes again under References."/>
        <expand macro="references">
            <expand macro="genes"/>
        </expand>
    </inputs>
    <outputs provided_metadata_file="galaxy.json">
        <collection name="gistic2" type="list" label="@JOB@: GISTIC2 files">
            <discover_datasets pattern="(?P&lt;designation&gt;(all|amp|del|broad|sample)_.+|scores\.gistic)$" directory="out" format="tabular"/>
            <filter>'gistic2' in formats</filter>
        </collection>
        <expand macro="output" name="study" file="cbioportal.zip" format="zip" title="cBioPortal study">
            <filter>'cbioportal' in formats</filter>
        </expand>
        <expand macro="output" name="gct" file="matrix.gct" format="txt" title="matrix.gct">
            <filter>'gct' in formats</filter>
        </expand>
        <expand macro="output" name="cls" file="groups.cls" format="txt" title="groups.cls">
            <filter>'gct' in formats and grouping['source'] != 'none'</filter>
        </expand>
        <collection name="tracks" type="list" label="@JOB@: tracks">
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(?P&lt;ext&gt;bed|bedgraph))$" directory="out"/>
            <discover_datasets pattern="(?P&lt;designation&gt;tumours\.seg)$" directory="out" format="tabular"/>
            <filter>'bed' in formats</filter>
        </collection>
        <expand macro="output" name="workbook" file="results.xlsx" format="xlsx" title="results.xlsx">
            <filter>'xlsx' in formats</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="results" value="clinical_run" class="Directory" ftype="directory"/>
            <param name="formats" value="gistic2,cbioportal,gct,bed,xlsx"/>
            <section name="portal">
                <param name="study_id" value="my_study"/>
            </section>
            <conditional name="grouping">
                <param name="source" value="file"/>
                <param name="groups" value="clinical_run_groups.tsv"/>
            </conditional>
            <output_collection name="gistic2" type="list" count="9">
                <element name="amp_genes.conf_75.txt">
                    <assert_contents>
                        <has_text text="genes in wide peak&#9;amplified_gene"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="study">
                <assert_contents>
                    <has_archive_member path="case_lists/cases_cna.txt">
                        <has_line line="stable_id: my_study_cna"/>
                    </has_archive_member>
                </assert_contents>
            </output>
            <output name="gct">
                <assert_contents>
                    <has_line line="amplified_gene&#9;na&#9;0.0000&#9;0.0000&#9;2.0000&#9;2.0000"/>
                </assert_contents>
            </output>
            <output name="cls">
                <assert_contents>
                    <has_line line="flat flat gained gained"/>
                </assert_contents>
            </output>
            <output_collection name="tracks" type="list" count="6">
                <element name="regions.bed" ftype="bed">
                    <assert_contents>
                        <has_text text="gain_1|amplified_gene&#9;667"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="workbook">
                <assert_contents>
                    <has_archive_member path="xl/workbook.xml">
                        <has_text text="name=&quot;regions&quot;"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="results" value="clinical_run" class="Directory" ftype="directory"/>
            <param name="build" value="hg38"/>
            <assert_stderr>
                <has_text text="The run was on hg19, not hg38"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes a result in the formats that other programs read. The numbers remain cnscape's; only their layout changes.

**Input**

The *results directory* of *cnscape run*. Groups are needed only for the CLS file; the GCT file then holds just their
samples, in the same order. They can come from a table like this::

    sample    group
    tumour-1  short
    tumour-2  long

**Output**

- **GISTIC2 files**: ``all_lesions``, ``amp_genes``, ``del_genes``, ``scores.gistic``, the two gene tables,
  ``sample_cutoffs`` and the two arm tables, for maftools and other scripts. Values are copies gained or lost, as in
  GISTIC2. They need the calibrated method.
- **cBioPortal study**: a ZIP archive to unpack and give to the portal's importer, with calls, log2 values, segments and
  peaks.
- **matrix.gct** and **groups.cls**: the gene matrix and the groups. Save them under these names, since GSEA goes by the
  ending.
- **Tracks**: the regions as BED (red gains, blue losses, the peak thick), scores and frequencies as bedGraph, and the
  tumours' segments for IGV.
- **results.xlsx**: a sheet for each table but the gene matrix and the track. Gene and sample names stay text, so
  Excel cannot turn them into dates.

**Pitfalls**

In ``scores.gistic`` the G-score is cnscape's score, and the significance is 0 between regions, since only regions have
a q-value. Gene ids are negative placeholders, not Entrez ids. GSEA treats neighbouring genes as independent and so
reports one amplicon as a pathway; *cnscape gsea* does not.
    ]]></help>
    <expand macro="citations">
        <citation type="doi">10.1186/gb-2011-12-4-r41</citation>
    </expand>
</tool>
