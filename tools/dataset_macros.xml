<macros>
    <!-- A required field preselects the newest dataset of its datatypes, and a field for uploads takes any. These are
         the outputs that tools write last, by name. The job itself names any other output in a wrong field. -->
    <xml name="reject_latest_outputs" tokens="expected">
        <expand macro="reject_output" name="cnar" format="tabular" message="This is a gene matrix. Choose @EXPECTED@."/>
        <expand macro="reject_output" name="findings" format="markdown" message="These are findings. Choose @EXPECTED@."/>
        <expand macro="reject_output" name="report" format="html" message="This is an HTML report. Choose @EXPECTED@."/>
    </xml>
    <xml name="reject_output" tokens="name,format,message">
        <validator type="expression" message="@MESSAGE@">getattr(value, 'designation', None) != '@NAME@' or value.ext != '@FORMAT@'</validator>
    </xml>

    <!-- The start of each output's name. It lists the settings that differ from the form's defaults, so that two jobs
         on one dataset have different names. A list over 80 characters is cut, and ends with its checksum. -->
    <token name="@TOOL_NAME@">${tool.name}</token>
    <token name="@JOB@"><![CDATA[#import zlib
#set $values = [$getVar($key, None) for $key in $tool.inputs if $key != 'written']
#set $settings = []
#while $values
#set $value = $values.pop(0)
#if isinstance($value, dict)
#set $values = [dict.get($value, $key) for $key in $value] + $values
#elif isinstance($value, list)
#set $values = $value + $values
#elif type($value).__name__ in ('InputValueWrapper', 'SelectToolParameterWrapper')
#set $parameter = $value.input
#set $default = None if $parameter.is_dynamic else $parameter.get_initial_value(None, {})
#set $texts = [','.join($item) if isinstance($item, list) else '' if $item is None else str($item).removesuffix('.0') for $item in ($value.value, $default)]
#if $texts[0] != $texts[1]
#silent $settings.append($parameter.name.replace('_', ' ') + {'True': '', 'False': ' off'}.get($texts[0], ' ' + $texts[0]))
#end if
#end if
#end while
#set $text = ', '.join($settings)
#if $text[80:]
#set $text = '%s… %04x' % ($text[:74], zlib.crc32($text.encode()) % 65536)
#end if
@TOOL_NAME@${' (%s)' % $text if $text else ''}${' on ' + $on_string if $on_string else ''}]]></token>
</macros>
