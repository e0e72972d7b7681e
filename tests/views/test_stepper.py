"""The stepper in Chromium: in real JupyterLab, and as an exported page."""

import numpy as np
import pytest
from playwright.sync_api import expect
from views.runs import counting_run, waterfall_run

import amdgpu_lab as lab

pytestmark = pytest.mark.needs("chromium")
expect.set_options(timeout=60_000)

SET_UP = """
import ipywidgets, numpy as np, amdgpu_lab as lab
lane = np.arange(64, dtype=np.int32)
buffers = [lab.buffer(100 * n + lane) for n in (1, 2, 3)]
inputs = {"v[0:3]": lab.descriptors(buffers, np.resize([2, 0, 0, 1], 64)), "v4": lane}
stepper, label = lab.step(lab.simulate(lab.example("waterfall", "asm"), inputs)), ipywidgets.Label()
stepper.observe(lambda change: setattr(label, "value", f"the kernel saw {change.new}"), "step")
rewind = ipywidgets.Button(description="Go to 2")
rewind.on_click(lambda _: setattr(stepper, "step", 2))
ipywidgets.VBox([stepper, label, rewind])
"""


def press(where, label):
    where.get_by_role("button", name=label, exact=True).click()


def cells(where, name):
    row = where.get_by_role("row").filter(
        has=where.page.get_by_role("rowheader", name=name, exact=True)
    )
    return row.last.get_by_role("cell")


def test_clicking_through_a_waterfall_loop_in_jupyterlab(jupyterlab):
    jupyterlab.run(SET_UP)
    stepper, page = jupyterlab.notebook.locator(".step"), jupyterlab.page
    line, exec_mask = stepper.locator("[aria-current=step]"), stepper.locator(".step-exec")
    expect(stepper).to_contain_text("step 0 of 43")
    press(stepper, "Forward one step")
    expect(line).to_contain_text("s_waitcnt")

    press(stepper, "Next iteration")
    press(stepper, "Next iteration")
    expect(line).to_contain_text("buffer_load_dword")
    expect(stepper.locator(".step-summary")).to_contain_text(
        "Iteration 2 of 3★ picked: lane 1● served now: 32○ left: 16"
    )
    expect(exec_mask.locator("div")).to_have_text("0110" * 16)
    expect(stepper.locator(".step-progress div")).to_have_text("✓★●○" + "✓●●○" * 15)
    assert cells(stepper, "v4").all_inner_texts()[:4] == ["300", "101", "102", "3"]
    assert stepper.locator(".step-changed").all_inner_texts()[:3] == ["101", "102", "105"]
    expect(stepper.get_by_role("status")).to_contain_text("Loads 4 bytes")
    expect(jupyterlab.notebook.locator(".widget-label").first).to_have_text("the kernel saw 25")

    # The notebook would add a cell for b.
    stepper.focus()
    for key in "b", "End", "p", "ArrowRight":
        page.keyboard.press(key)
    expect(stepper).to_contain_text("step 38 of 43")
    expect(exec_mask).to_have_attribute("aria-label", "exec: no lanes on")
    assert jupyterlab.notebook.locator(".jp-Cell").count() <= 2

    press(jupyterlab.notebook, "Go to 2")
    expect(line).to_contain_text("v_lshlrev_b32")
    assert stepper.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert stepper.bounding_box()["x"] + stepper.bounding_box()["width"] <= 1280


def test_a_long_run_fetches_its_steps_from_the_kernel(jupyterlab):
    code = str(counting_run(1).function)
    jupyterlab.run(
        "import amdgpu_lab as lab\n"
        f"lab.step(lab.simulate(lab.parse({code!r}), {{'s1': 2000, 'v0': 0}}), format='decimal')"
    )
    stepper = jupyterlab.notebook.locator(".step")
    stepper.get_by_role("slider", name="Step").fill("4003")
    expect(cells(stepper, "v0").first).to_contain_text(str(1001 * 1002 // 2))
    stepper.get_by_role("button", name="Breakpoint on line 2", exact=True).click()
    press(stepper, "Back to a breakpoint")
    expect(stepper).to_have_attribute("data-step", "1")


def test_the_slider_of_the_waterfall_lesson_redraws_in_jupyterlab(jupyterlab):
    jupyterlab.run(
        "import numpy as np, amdgpu_lab as lab\n"
        "from amdgpu_lab.views.slider import Slider\n"
        "def draw(n):\n"
        "    which = lab.descriptors([lab.buffer([0]) for _ in range(n)], np.arange(64) % n)\n"
        "    inputs = {'v[0:3]': which, 'v4': 0}\n"
        "    return lab.plot_exec(lab.simulate(lab.example('waterfall', 'asm'), inputs))\n"
        "Slider('Different descriptors', range(1, 9), draw, 2)"
    )
    expect(jupyterlab.notebook).to_contain_text("31 steps")
    jupyterlab.notebook.get_by_role("slider").press("ArrowRight")
    expect(jupyterlab.notebook).to_contain_text("43 steps", timeout=30_000)


def test_play_stops_at_a_breakpoint(show):
    stepper = show(lab.step(counting_run(2))).locator(".step")
    press(stepper, "Breakpoint on line 8")
    press(stepper, "Breakpoint on line 6")
    press(stepper, "Breakpoint on line 8")
    stepper.get_by_label("Speed of play").select_option("fast")
    press(stepper, "Play or pause")
    expect(stepper.get_by_label("Play or pause")).to_have_text("Play")
    expect(stepper).to_have_attribute("data-step", "4")


def test_the_keyboard_alone_sets_a_breakpoint_and_turns_to_other_lanes(show):
    page = show(lab.step(counting_run(300)))
    while not page.evaluate("document.activeElement.matches('.step-gutter')"):
        page.keyboard.press("Tab")
    for key in *["ArrowDown"] * 5, "Enter", "n", "]":
        page.keyboard.press(key)
    stepper = page.locator(".step")
    expect(stepper).to_have_attribute("data-step", "1202")
    first_lane = int(stepper.get_by_role("columnheader").nth(1).inner_text())
    assert first_lane > 0
    expect(cells(stepper, "v1").first).to_have_text(str(300 * 301 // 2 + first_lane))


def test_number_formats(show):
    x = np.resize(np.float32([-1.5, 0.1]), 64)
    stepper = show(lab.step(lab.simulate(lab.parse("v_mov_b32 v1, v0"), {"v0": x}), 1)).locator(
        ".step"
    )
    shown = {
        "float": "-1.5",
        "hex": "0xbfc00000",
        "decimal": "-1077936128",
        "unsigned": "3217031168",
    }
    for name, text in shown.items():
        stepper.get_by_label("Number format").select_option(name)
        expect(cells(stepper, "v1").first).to_have_text(text)


def test_the_operands_of_a_float_instruction_show_as_floats(show):
    code = lab.parse("v_cvt_f32_i32 v1, v0\nv_cvt_i32_f32 v2, v1")
    stepper = show(lab.step(lab.simulate(code, {"v0": np.arange(64)}), 1)).locator(".step")
    assert [cells(stepper, name).nth(2).inner_text() for name in ("v0", "v1")] == ["2", "2.0"]
    press(stepper, "Forward one step")
    assert [cells(stepper, name).nth(2).inner_text() for name in ("v1", "v2")] == ["2.0", "2"]


def test_a_double_shows_as_one_number(show):
    code = lab.parse("v_mul_f64 v[2:3], v[0:1], s[0:1]")
    trace = lab.simulate(code, {"v[0:1]": np.arange(64) / 4, "s[0:1]": -0.5}, exec=0b110)
    stepper = show(lab.step(trace, 1)).locator(".step")
    assert cells(stepper, "v[2:3]").all_inner_texts()[:3] == ["?", "-0.125", "-0.25"]
    expect(cells(stepper, "s[0:1]").first).to_contain_text("-0.5")


def test_memory_and_spill_slots(show):
    stepper = show(lab.step(waterfall_run([0, 1], "asm-O0"), tab="spills")).locator(".step")
    press(stepper, "Next iteration")
    assert cells(stepper, "scratch+24").all_inner_texts()[:3] == ["100", "?", "102"]
    expect(cells(stepper, "v8")).to_contain_text("lane 1: -1")
    expect(cells(stepper, "v8")).to_contain_text("lane 3: free")
    press(stepper, "End")
    expect(cells(stepper, "scratch+24")).to_have_text("free")
    stepper = show(lab.step(waterfall_run([0, 1]), 25, tab="memory")).locator(".step")
    assert cells(stepper, "from").all_inner_texts()[:2] == ["", "table1"]
    assert cells(stepper, "at byte").all_inner_texts()[:4] == ["", "4", "", "12"]
    assert stepper.locator(".step-touched").all_inner_texts()[:2] == ["201", "203"]


def test_a_finding_is_a_flag_that_leads_to_its_step(show):
    code = lab.parse("s_nop 0\nglobal_store_dword v[0:1], v2, off\ns_nop 0")
    stepper = show(lab.step(lab.simulate(code, {"v[0:1]": lab.buffer([0])}))).locator(".step")
    stepper.locator(".step-flag").click()
    expect(stepper.get_by_role("status")).to_contain_text("undefined: line 2")


def test_markup_in_names_and_comments_stays_text(show):
    markup = "</script><img src=x onerror=alert(1)>"
    code = lab.parse(f"global_load_dword v2, v[0:1], off ; {markup}")[0]
    code.name = markup
    widget = lab.step(lab.simulate(code, {"v[0:1]": lab.buffer([0], markup)}), 1, tab="memory")
    page = show(widget)
    for part in ".lab-title", ".step-code", ".step-rows":
        expect(page.locator(part)).to_contain_text(markup)
    assert page.locator("img").count() == 0
    for still in widget.still_html(), lab.pressure(code)._repr_html_():
        assert "<img" not in still
        assert "&lt;img" in still


def test_every_control_has_a_name(show):
    tree = show(lab.step(waterfall_run([0, 1]), 13)).locator(".step").aria_snapshot()
    roles = "- button", "- slider", "- combobox", "- img", "- region", "- group"
    controls = [
        line for line in tree.replace("- '", "- ").splitlines() if line.strip().startswith(roles)
    ]
    assert len(controls) > 30
    assert [line for line in controls if '"' not in line] == []
