<?xml version="1.0"?>
<data_managers>
    <data_manager tool_file="data_manager/cnscape_reference.xml" id="cnscape_reference">
        <data_table name="cnscape_references">
            <output>
                <column name="value"/>
                <column name="dbkey"/>
                <column name="kind"/>
                <column name="name"/>
                <column name="path" output_ref="entries">
                    <move type="file">
                        <source>${path}</source>
                        <target base="${GALAXY_DATA_MANAGER_DATA_PATH}">cnscape/${value}/${path}</target>
                    </move>
                    <value_translation>${GALAXY_DATA_MANAGER_DATA_PATH}/cnscape/${value}/${path}</value_translation>
                    <value_translation type="function">abspath</value_translation>
                </column>
            </output>
        </data_table>
    </data_manager>
</data_managers>
