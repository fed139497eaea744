<tool id="cnscape_reference" name="cnscape reference" tool_type="manage_data" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>adds genes, bands and catalogues of inherited variants to this server</description>
    <macros>
        <import>../macros.xml</import>
        <xml name="kinds">
            <option value="genes">RefSeq genes (built in)</option>
            <option value="cytobands">Chromosome bands (built in)</option>
            <option value="dgv">DGV variants</option>
            <option value="dgv-gold">DGV Gold Standard variants (not for hg18)</option>
            <option value="ucsc-variants">UCSC's merged DGV variants</option>
            <option value="segdups">Segmental duplications (built in)</option>
            <option value="gnomad-sv">gnomAD structural variants (not for hg18)</option>
            <option value="chain-from-hg18">Chain that lifts hg18 to this build</option>
            <option value="chain-from-hg19">Chain that lifts hg19 to this build</option>
            <option value="chain-from-hg38">Chain that lifts hg38 to this build (hg19 only)</option>
        </xml>
        <xml name="address" tokens="argument,label">
            <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@">
                <sanitizer invalid_char="">
                    <valid initial="string.ascii_letters,string.digits">
                        <add value="-"/><add value="."/><add value="_"/><add value="~"/><add value=":"/><add value="/"/><add value="%"/>
                    </valid>
                </sanitizer>
                <validator type="regex" message="Give an http or https address without a password or a query.">^(https?://[A-Za-z0-9._~:/%-]+)?\Z</validator>
            </param>
        </xml>
    </macros>
    <expand macro="topics"/>
    <edam_operations>
        <edam_operation>operation_2422</edam_operation>
    </edam_operations>
    <expand macro="packages"/>
    <version_command>python '$__tool_directory__/../cnscape_run.py' --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        python '$__tool_directory__/../cnscape_run.py' --datasets '$datasets' reference $kind
        --build $build
        #if $origin.source == 'history'
            --url '$kind=file://$origin.dataset'
        #elif $origin.source == 'address'
            --url '$kind=$origin.url'
        #elif $origin.mirror
            #for $site in ('ucsc', 'dgv', 'gnomad')
                --mirror '$site=$origin.mirror'
            #end for
        #end if
        #if $sha256
            --sha256 '$kind=$sha256'
        #end if
        --output '$entries.files_path'
        && python '$__tool_directory__/cnscape_reference.py' '$entries.files_path' '$entries'
    ]]></command>
    <expand macro="datasets"/>
    <inputs>
        <param name="kind" type="select" label="Reference">
            <expand macro="kinds"/>
        </param>
        <param argument="--build" type="select" label="Genome build" help="The file's positions are checked against it.">
            <option value="hg38">hg38 (GRCh38)</option>
            <option value="hg19">hg19 (GRCh37)</option>
            <option value="hg18">hg18 (NCBI36)</option>
        </param>
        <conditional name="origin">
            <param name="source" type="select" label="Take it from">
                <option value="publisher" selected="true">Its publisher, or a mirror</option>
                <option value="address">Another address</option>
                <option value="history">Your history</option>
            </param>
            <when value="publisher">
                <expand macro="address" argument="--mirror" label="Base address of a mirror of the publisher's site"/>
            </when>
            <when value="address">
                <expand macro="address" argument="--url" label="Address of the file"/>
            </when>
            <when value="history">
                <param name="dataset" type="data" format="@TEXT_FORMATS@,vcf_bgzip,bcf" label="Dataset"/>
            </when>
        </conditional>
        <param argument="--sha256" type="text" optional="true" label="SHA-256 checksum" help="If given, any other file is refused.">
            <validator type="regex" message="A SHA-256 checksum has 64 hexadecimal digits.">^([0-9a-fA-F]{64})?\Z</validator>
        </param>
    </inputs>
    <outputs>
        <data name="entries" format="data_manager_json"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="kind" value="genes"/>
            <param name="build" value="hg19"/>
            <conditional name="origin">
                <param name="source" value="history"/>
                <param name="dataset" value="galaxy_genes.bed"/>
            </conditional>
            <output name="entries">
                <assert_contents>
                    <has_text text="hg19: genes, from an uploaded file"/>
                    <has_json_property_with_text property="dbkey" text="hg19"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="kind" value="genes"/>
            <param name="build" value="hg19"/>
            <conditional name="origin">
                <param name="source" value="history"/>
                <param name="dataset" value="galaxy_genes.bed"/>
            </conditional>
            <param name="sha256" value="0000000000000000000000000000000000000000000000000000000000000000"/>
            <assert_stderr>
                <has_text text="&quot;galaxy_genes.bed&quot; has the SHA-256"/>
                <not_has_text text="file:"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fetches one reference, checks that it is whole, readable and of the stated build, and adds it to the data table
``cnscape_references``. Every cnscape tool then offers it under *References*. A failed download adds nothing.

**What to add**

Bands, genes, common variants and segmental duplications are built in for all three builds. Add a larger catalogue of
inherited variants such as gnomAD, newer genes, or the chains with which *cnscape import* lifts segments between builds.
On a server without internet access, upload the file and take it from your history.

The publishers' terms of use apply to their files.
    ]]></help>
    <expand macro="citations"/>
</tool>
