<macros>
    <!-- The built-in atlas of TCGA studies. -->
    <xml name="atlas">
        <section name="atlas" title="Atlas of TCGA studies" expanded="false"
            help="Regions that recur in public tumours need less evidence from yours. In separate steps, give call and annotate the same settings.">
            <param argument="--no-atlas" type="boolean" truevalue="--no-atlas" falsevalue="" checked="false" label="Do not use the atlas"
                help="q, bounds and gene ranks then rest on your cohort alone."/>
            <param argument="--atlas-exclude" type="select" multiple="true" optional="true" label="Studies to leave out"
                help="Those that share tumours with your cohort. Samples with TCGA barcodes have theirs left out automatically.">
                <expand macro="studies"/>
            </param>
            <yield/>
        </section>
    </xml>
    <token name="@ATLAS@"><![CDATA[
$atlas.no_atlas
#for $study in $atlas.atlas_exclude or []
    --atlas-exclude $study
#end for
]]></token>

    <xml name="atlas_study">
        <param argument="--atlas-study" type="select" optional="true" label="TCGA study to compare with"
            help="Tests whether arms and regions are more or less frequent in your cohort. Platform and purity differ too.">
            <expand macro="studies"/>
        </param>
    </xml>

    <xml name="cancer_genes">
        <param argument="--cancer-genes" type="data" format="@UPLOAD_FORMATS@" optional="true" label="Known cancer genes"
            help="A symbol on each line, in place of the built-in list. They are only marked, and change no result."/>
    </xml>
    <token name="@CANCER_GENES@"><![CDATA[
#if $references.cancer_genes
    --cancer-genes '$references.cancer_genes'
#end if
]]></token>

    <xml name="studies">
        <option value="laml">Acute myeloid leukaemia (LAML)</option>
        <option value="acc">Adrenocortical carcinoma (ACC)</option>
        <option value="blca">Bladder urothelial carcinoma (BLCA)</option>
        <option value="brca">Breast carcinoma (BRCA)</option>
        <option value="cesc">Cervical carcinoma (CESC)</option>
        <option value="chol">Cholangiocarcinoma (CHOL)</option>
        <option value="coadread">Colorectal adenocarcinoma (COADREAD)</option>
        <option value="skcm">Cutaneous melanoma (SKCM)</option>
        <option value="dlbc">Diffuse large B-cell lymphoma (DLBC)</option>
        <option value="ucec">Endometrial carcinoma (UCEC)</option>
        <option value="gbm">Glioblastoma (GBM)</option>
        <option value="hnsc">Head and neck squamous cell carcinoma (HNSC)</option>
        <option value="lihc">Hepatocellular carcinoma (LIHC)</option>
        <option value="kich">Kidney chromophobe carcinoma (KICH)</option>
        <option value="kirc">Kidney clear cell carcinoma (KIRC)</option>
        <option value="kirp">Kidney papillary carcinoma (KIRP)</option>
        <option value="lgg">Lower-grade glioma (LGG)</option>
        <option value="luad">Lung adenocarcinoma (LUAD)</option>
        <option value="lusc">Lung squamous cell carcinoma (LUSC)</option>
        <option value="meso">Mesothelioma (MESO)</option>
        <option value="esca">Oesophageal carcinoma (ESCA)</option>
        <option value="ov">Ovarian serous carcinoma (OV)</option>
        <option value="paad">Pancreatic adenocarcinoma (PAAD)</option>
        <option value="pcpg">Phaeochromocytoma and paraganglioma (PCPG)</option>
        <option value="prad">Prostate adenocarcinoma (PRAD)</option>
        <option value="sarc">Sarcoma (SARC)</option>
        <option value="stad">Stomach adenocarcinoma (STAD)</option>
        <option value="tgct">Testicular germ cell tumour (TGCT)</option>
        <option value="thym">Thymoma (THYM)</option>
        <option value="thca">Thyroid carcinoma (THCA)</option>
        <option value="ucs">Uterine carcinosarcoma (UCS)</option>
        <option value="uvm">Uveal melanoma (UVM)</option>
    </xml>
</macros>
