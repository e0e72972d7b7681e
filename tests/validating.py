"""Small IR functions for the validator's tests. In a body, "; " separates lines."""

import amdgpu_lab as lab

GLOBAL, LDS, STACK = "ptr addrspace(1)", "ptr addrspace(3)", "ptr addrspace(5)"
ID = "%id = call i32 @llvm.amdgcn.workitem.id.x(); "


def function(head, body, mcpu="gfx900", before=""):
    return lab.parse(f"{before}\ndefine {head} {{\n{body.replace('; ', chr(10))}\n}}", mcpu=mcpu)[
        "f"
    ]


def changed(head, body, old, new, **options):
    assert old in body
    return lab.validate(
        function(head, body, **options), function(head, body.replace(old, new), **options)
    )


def against(head, body, assembly, **options):
    text = "f:\ns_waitcnt 0\n" + assembly.replace("; ", "\n") + "\ns_setpc_b64 s[30:31]\n"
    return lab.validate(function(head, body, **options), text)
