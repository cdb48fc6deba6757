"""Usage: test_pages.py LOCKSTEP

Uses the pages that the program writes in headless Chromium. It needs Selenium and ChromeDriver."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, Callable, List

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PROGRAM = sys.argv.pop(1)
SAMPLE = Path(__file__).resolve().parents[2] / "formats/examples/scenario-1.lsr"
HOSTILE = "</script><img src=x onerror=alert(1)>"
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()


def lockstep(*arguments: object) -> str:
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


class Pages(unittest.TestCase):
    browser: webdriver.Chrome
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        lockstep("replay", "report", SAMPLE, "--game=scenario", "--output", cls.folder / "a.html")
        options = webdriver.ChromeOptions()
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        driver = Service(shutil.which("chromedriver") or "chromedriver")
        cls.browser = webdriver.Chrome(service=driver, options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, page: str, fragment: str = "") -> None:
        """The window is as narrow as a phone's."""
        metrics = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.browser.get((self.folder / page).as_uri() + fragment)

    def run_script(self, script: str, *arguments: object) -> Any:
        return self.browser.execute_script(script, *arguments)

    def texts(self, selector: str) -> List[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return list(self.run_script(script, selector))

    def wait_for(self, holds: Callable[[], bool]) -> None:
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: holds())

    def tearDown(self) -> None:
        overflow = "const e = document.documentElement; return e.scrollWidth - e.clientWidth"
        self.assertEqual(self.run_script(overflow), 0)
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_a_link_opens_a_turn_and_the_changes_are_the_commands(self) -> None:
        # Without snapshots, the page has a world after every 253 of this replay's 2,023 turns.
        self.open("a.html", "#turn=600&changed=1&find=units[")
        self.wait_for(lambda: "after 506 turns" in self.texts("#world-turn")[0])
        self.assertEqual(self.texts("#time"), ["0:20.00"])
        table = lockstep("replay", "changes", SAMPLE, "--game=scenario", "--turns=253..506", "--csv")
        changes = [f"{row[0]} = {row[1]} \u2192 {row[2]}" for row in csv.reader(table.splitlines())]

        def is_listed(query: str) -> bool:
            expected = [change for change in changes if query in change][:200]
            self.assertTrue(expected, query)
            return self.texts("#tree .value") == expected

        self.assertTrue(is_listed("units["))
        for query in "globals", "rng", "position":
            box = self.browser.find_element(By.ID, "find")
            box.clear()
            box.send_keys(query)
            self.wait_for(lambda: is_listed(query))

    def test_the_search_takes_the_commands_selectors(self) -> None:
        for query in "armies.units", "units[2..11].hp", "armies.count,armies[1].home.x":
            self.open("a.html", f"#turn=0&find={query}")
            table = lockstep("replay", "follow", SAMPLE, query, "--game=scenario", "--turns=0", "--csv")
            expected = [f"{name} = {value}" for name, value in zip(*csv.reader(table.splitlines()))]
            self.wait_for(lambda: self.texts("#tree .value") == expected[1:])

    def test_the_tree_opens_and_an_event_links_to_its_turn(self) -> None:
        self.open("a.html", "#turn=2023&show=world")
        self.browser.find_element(By.XPATH, "//summary[starts-with(., 'armies')]").click()
        self.wait_for(lambda: "home=(x=" in "".join(self.texts("#tree details details summary")))
        event = self.browser.find_elements(By.CSS_SELECTOR, "#event-list td a")[-2]
        turn = event.text
        self.run_script("arguments[0].scrollIntoView({block: 'center'})", event)
        event.click()
        self.wait_for(lambda: turn in self.texts("#event-list .now a"))
        self.assertTrue(self.browser.current_url.endswith(f"#turn={turn}"))

    def test_a_name_stays_text(self) -> None:
        replay = self.folder / "<b>.lsr"
        lockstep(
            *"host --game tug --players 1 --turns 5 --bind 127.0.0.1 --port 0".split(),
            *("--name", HOSTILE, "--settings", HOSTILE, "--record", replay),
        )
        lockstep("replay", "report", replay, "--game=tug", "--output", self.folder / "b.html")
        self.open("b.html")
        self.assertIn(HOSTILE, self.texts("#event-list td"))
        self.assertEqual(self.texts("h1"), ["Replay of tug: <b>.lsr"])
        self.assertEqual(self.texts("img"), [])

    def test_the_soaks_figures_share_their_axis(self) -> None:
        lockstep(
            *"soak --players 3 --turns 300 --faults corruption --report".split(),
            self.folder / "soak.html",
        )
        self.open("soak.html")
        places = self.run_script(
            """return [...document.querySelectorAll('.area')].map(area =>
                [...area.querySelectorAll('text')].filter(e => e.textContent === '\u2716')
                    .map(e => Math.round(e.getBoundingClientRect().left)))"""
        )
        self.assertTrue(places[0])
        self.assertEqual(places, [places[0]] * 4)

    def test_the_benchmarks_page_fits_the_window(self) -> None:
        lockstep(
            *"bench desync --game tug --turns 100 --fault-time 0.05 --output".split(),
            self.folder / "bench.html",
        )
        self.open("bench.html")
        self.assertEqual(self.texts("h1"), ["Desync benchmark of tug"])
        hidden = "const e = document.querySelector('.wide'); return e.scrollWidth - e.clientWidth"
        self.assertEqual(self.run_script(hidden), 0)


unittest.main()
