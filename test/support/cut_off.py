"""Finds content that the HTML report cuts off. cut_off.js has the rules."""

from pathlib import Path

WIDTHS = [800, 1280]

CHECK = Path(__file__).with_suffix(".js").read_text()
# Moves whatever scrolls sideways by an odd amount, so that an edge falls inside some column.
SLIDE = """
    const scrollers = [...document.querySelectorAll('.table, .listing')]
        .filter(box => box.scrollWidth > box.clientWidth);
    scrollers.forEach(box => box.scrollLeft += box.scrollLeft > 0 ? -37 : 93);
    return new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, scrollers.length > 0)));
"""


def cut_off_content(driver):
    """What is wrong with the page as it stands, and then after scrolling sideways, which may hide the sorted column."""
    problems = driver.execute_script(CHECK, True)
    if driver.execute_script(SLIDE):
        problems += [f"after scrolling, {problem}" for problem in driver.execute_script(CHECK, False)]
    return problems
