# Wraps the cmdlets that write text, and so the redirection operators, in functions that keep a file's encoding. The
# cmdlets use one encoding whatever the file has. This script must also run in Windows PowerShell 5.1.

# In 5.1, `utf8` always writes a BOM.
$agentUtf8HasBom = $PSVersionTable.PSVersion.Major -lt 6

# Returns 'utf8', 'utf8BOM', 'Unicode', 'BigEndianUnicode' or 'legacy' from the first 8 MiB, or nothing for no content.
function Get-AgentFileEncoding([string] $Path) {
  if (-not [IO.File]::Exists($Path) -or [IO.FileInfo]::new($Path).Length -eq 0) { return }
  $reader = [IO.BinaryReader]::new([IO.File]::Open($Path, 'Open', 'Read', 'ReadWrite'))
  try { $bytes = $reader.ReadBytes([Math]::Min($reader.BaseStream.Length, 8MB)) } finally { $reader.Dispose() }
  switch -Wildcard ([BitConverter]::ToString($bytes, 0, [Math]::Min($bytes.Length, 3))) {
    'EF-BB-BF' { return 'utf8BOM' }
    'FF-FE*' { return 'Unicode' }
    'FE-FF*' { return 'BigEndianUnicode' }
  }
  # Without a flush, a character that the limit cuts is not an error.
  $decoder = [Text.UTF8Encoding]::new($false, $true).GetDecoder()
  try { $null = $decoder.GetCharCount($bytes, 0, $bytes.Length, $false); 'utf8' } catch { 'legacy' }
}

function Resolve-AgentTargetPath($Parameters) {
  $pathIntrinsics = $ExecutionContext.SessionState.Path
  foreach ($name in 'Path', 'FilePath', 'LiteralPath') {
    foreach ($path in $Parameters[$name]) {
      $provider = $null
      $drive = $null
      $fullPath = $pathIntrinsics.GetUnresolvedProviderPathFromPSPath($path, [ref] $provider, [ref] $drive)
      if ($provider.Name -ne 'FileSystem') { continue }
      if ($name -eq 'LiteralPath' -or -not [WildcardPattern]::ContainsWildcardCharacters($path)) { $fullPath }
      else { Convert-Path -Path $path -ErrorAction Ignore }
    }
  }
}

# Sets `Encoding` in $Parameters, or fails $Cmdlet before it opens a file whose text it would lose. Returns the paths
# from which Remove-AgentBom must remove the BOM.
function Set-AgentEncoding($Cmdlet, $Parameters) {
  # The calling script's strict mode would apply here too.
  Set-StrictMode -Off
  if ($Parameters['AsByteStream'] -or $Parameters['Stream']) { return }
  $requestedEncoding = $Parameters['Encoding']
  if ($requestedEncoding -and "$requestedEncoding $($requestedEncoding.WebName)" -notmatch 'utf-?8') { return }
  $encodingsByPath = @{}
  # The cmdlet itself reports a path that cannot be resolved or opened.
  try {
    foreach ($path in Resolve-AgentTargetPath $Parameters) { $encodingsByPath[$path] = Get-AgentFileEncoding $path }
  } catch {}
  foreach ($path in $encodingsByPath.Keys) {
    if ($encodingsByPath[$path] -ne 'legacy') { continue }
    $message = "$path is not UTF-8, and was not written. Edit it with the file tools, or pass its encoding as " +
      '-Encoding when reading and writing it. To convert or replace it, write another file and move that over it.'
    $Cmdlet.ThrowTerminatingError([Management.Automation.ErrorRecord]::new($message, 'NotUtf8', 'InvalidData', $path))
  }
  $encodings = @($encodingsByPath.Values | Sort-Object -Unique)
  # A provider other than the file system has no such parameter. Paths from the pipeline are not known yet.
  if (-not $requestedEncoding -and ($encodingsByPath.Count -gt 0 -or -not ($Parameters.Keys -match 'Path$'))) {
    # The quotes remove the PSObject wrapper, with which Out-File of 7.5 does not recognize the name.
    $encoding = if ($encodings.Count -eq 1 -and $encodings[0]) { "$($encodings[0])" } else { 'utf8' }
    $Parameters['Encoding'] = if ($agentUtf8HasBom -and $encoding -eq 'utf8BOM') { 'utf8' } else { $encoding }
  }
  if (-not $agentUtf8HasBom) { return }
  # Without a BOM, 5.1 reads a script and Excel reads a CSV file in the ANSI code page, so a new one keeps it.
  $isCsvExport = $Cmdlet.MyInvocation.MyCommand.Name -eq 'Export-Csv'
  $encodingsByPath.Keys | Where-Object {
    $encodingsByPath[$_] -eq 'utf8' -or (-not $encodingsByPath[$_] -and -not $isCsvExport -and $_ -notmatch '\.ps[dm]?1$')
  }
}

function Remove-AgentBom([string] $Path) {
  if ((Get-AgentFileEncoding $Path) -ne 'utf8BOM') { return }
  $bytes = [IO.File]::ReadAllBytes($Path)
  $stream = [IO.File]::Open($Path, 'Open', 'Write')
  try {
    $stream.Write($bytes, 3, $bytes.Length - 3)
    $stream.SetLength($bytes.Length - 3)
  } finally { $stream.Dispose() }
}

& {
  $proxyCommand = [Management.Automation.ProxyCommand]
  foreach ($name in 'Set-Content', 'Add-Content', 'Out-File', 'Export-Csv') {
    $hasDynamicEncoding = $name -like '*-Content'
    $metadata = [Management.Automation.CommandMetadata]::new((Get-Command $name -CommandType Cmdlet))
    # A proxy lacks the attribute that converts an encoding's name, so the cmdlet must get the argument as it is.
    if (-not $hasDynamicEncoding) {
      $metadata.Parameters['Encoding'].ParameterType = [object]
      $metadata.Parameters['Encoding'].Attributes.Clear()
    }
    # A default for the function could not be told from an argument.
    $PSDefaultParameterValues.Remove($name + ':Encoding')
    $definition = @"
$($proxyCommand::GetCmdletBindingAttribute($metadata))
param($($proxyCommand::GetParamBlock($metadata)))
dynamicparam { $(if ($hasDynamicEncoding) { $proxyCommand::GetDynamicParam($metadata) }) }
begin { `$bomlessPaths = Set-AgentEncoding `$PSCmdlet `$PSBoundParameters; $($proxyCommand::GetBegin($metadata)) }
process { $($proxyCommand::GetProcess($metadata)) }
end { $($proxyCommand::GetEnd($metadata)); foreach (`$bomlessPath in `$bomlessPaths) { Remove-AgentBom `$bomlessPath } }
"@
    # `throw` would end the whole script, whereas a cmdlet's error ends only its statement.
    Set-Item "function:global:$name" ($definition -replace '(?m)^\s*throw\s*$', '$$PSCmdlet.ThrowTerminatingError($$_)')
  }
}

# In 5.1 the cmdlet always writes UTF-16 and has no Encoding parameter, so this writes through Out-File.
function global:Tee-Object {
  [CmdletBinding(DefaultParameterSetName = 'File')]
  param(
    [Parameter(ParameterSetName = 'File', Mandatory, Position = 0)] [Alias('Path')] [string] $FilePath,
    [Parameter(ParameterSetName = 'LiteralFile', Mandatory)] [Alias('PSPath', 'LP')] [string] $LiteralPath,
    [Parameter(ParameterSetName = 'Variable', Mandatory)] [string] $Variable,
    [Parameter(ValueFromPipeline)] [psobject] $InputObject,
    [switch] $Append,
    $Encoding
  )
  begin {
    $fileParameters = @{}
    foreach ($name in $PSBoundParameters.Keys -match 'Path$|^Append$|^Encoding$') {
      $fileParameters[$name] = $PSBoundParameters[$name]
    }
    $writer = $(
      if ($Variable) { { Microsoft.PowerShell.Utility\Tee-Object -Variable teeValue | Out-Null } }
      else { { Out-File @fileParameters } }
    ).GetSteppablePipeline()
    $teeValue = $null
    try { $writer.Begin($true) } catch { $PSCmdlet.ThrowTerminatingError($_) }
  }
  process {
    $null = $writer.Process($InputObject)
    $PSCmdlet.WriteObject($InputObject)
  }
  end {
    $null = $writer.End()
    if ($Variable) { Set-Variable $Variable $teeValue -Scope 1 }
  }
}
