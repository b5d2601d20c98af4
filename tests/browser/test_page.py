"""The page and the sheets in headless Chromium: python -m pytest tests/browser"""

import os
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.helpers import ROOT

TABLES = ROOT / "tables"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-quic"]
FLAGS += ["--disable-component-update", "--disable-sync"]
FLAGS += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)  # Chromium's sandbox refuses root.


@pytest.fixture
def page():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in FLAGS:
        options.add_argument(flag)
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": {"width": 360, "height": 700}})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.set_network_conditions(offline=True, latency=0, throughput=0)
        browser.get((TABLES / "odds.html").as_uri())
        yield browser


def button(page, label):
    return page.find_element(By.CSS_SELECTOR, f'[aria-label="{label}"]')


def figure(page, name):
    return page.find_element(By.CSS_SELECTOR, f'[data-figure="{name}"]').text


def test_the_buttons_set_the_dice(page):
    assert (figure(page, "success"), figure(page, "chaos_star")) == ("59.4%", "12.5%")  # 19/32 and 1/8
    button(page, "less challenge").click()
    assert figure(page, "success") == "87.5%" and not button(page, "less challenge").is_enabled()
    button(page, "more stance").click()
    assert (figure(page, "success"), figure(page, "exertion")) == ("87.5%", "20.0%")
    page.find_elements(By.CSS_SELECTOR, "nav button")[1].click()
    button(page, "more dice").click()
    assert figure(page, "hit") == "84.1%"  # 323/384


def test_it_fits_a_phone_and_fetches_nothing(page):
    assert page.execute_script("return document.documentElement.scrollWidth") <= 360
    assert min(b.size["height"] for b in page.find_elements(By.TAG_NAME, "button")) >= 44
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0


@pytest.mark.parametrize("name", ["wfrp3-sheet", "wild-d6-sheet"])
@pytest.mark.parametrize("paper", ["A4", "letter"])
def test_a_sheet_prints_on_two_pages(name, paper, tmp_path):
    body = MarkdownIt().enable("table").render((TABLES / f"{name}.md").read_text(encoding="utf-8"))
    style = f"@page{{size:{paper}}} body{{font:11pt sans-serif}} td,th{{padding:1px 10px}}"
    (tmp_path / "sheet.html").write_text(
        f'<!doctype html><meta charset="utf-8"><style>{style}</style>{body}', encoding="utf-8"
    )
    printing = [
        f"--user-data-dir={tmp_path / 'profile'}",
        f"--print-to-pdf={tmp_path / 'sheet.pdf'}",
        "--no-pdf-header-footer",
    ]
    subprocess.run([CHROMIUM, *FLAGS, *printing, (tmp_path / "sheet.html").as_uri()], check=True, capture_output=True)
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "sheet.pdf").read_bytes())) == 2
