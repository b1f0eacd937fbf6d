import pytest

from tests.support.risks import said


@pytest.mark.parametrize(
    ("command", "description"),
    [
        (r"Remove-Item -Recurse -Force .\src\api", "deletes src/api"),
        (r"remove-item -LiteralPath 'C:\Users\dev\My Notes' -r", "deletes C:/Users/dev/My Notes"),
        (r"Get-ChildItem src -Filter *.cs | Remove-Item", "deletes src/*.cs"),
        (r"if (Test-Path src) { Remove-Item src -Recurse }", "deletes src"),
        (r'cmd /c "rd /s /q D:\shop"', "deletes D:/shop"),
        (r'cmd /c "rd /s /q D:\shop\"', "deletes D:/shop"),
        (r'pwsh -Command "Clear-Content notes.md"', "empties notes.md"),
        ("Format-Volume -DriveLetter D", "erases a disk or partition"),
        ("Remove-AzResourceGroup -Name shop", "deletes resources with `Remove-AzResourceGroup`"),
    ],
)
def test_says_what_is_at_stake(command, description):
    assert said(command) == [description]


@pytest.mark.parametrize(
    "command",
    [
        r"Remove-Item -Recurse .\node_modules, .\dist -ErrorAction SilentlyContinue",
        "Get-ChildItem -Recurse -Include bin,obj | Remove-Item -Recurse",
        r"Remove-Item $env:TEMP\try -Recurse",
        "Remove-Item src -Recurse -WhatIf",
        "Remove-Item Env:DEBUG",
        "Write-Output 'Remove-Item -Recurse src'",
        "Clear-Host",
    ],
)
def test_leaves_routine_work_and_mere_text_alone(command):
    assert said(command) == []
