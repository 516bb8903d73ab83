from playwright.sync_api import expect

PASSWORD = "correct horse battery"


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return page


def send(page, question):
    page.get_by_test_id("stChatInputTextArea").fill(question)
    page.keyboard.press("Enter")


def ask(page, question):
    count = page.locator(".fn-answer").count()
    send(page, question)
    expect(page.locator(".fn-answer")).to_have_count(count + 1)
    return page.locator(".fn-answer").last


def passage_ids(place):
    expect(place.locator("[data-passage]").first).to_be_visible()
    return place.locator("[data-passage]").evaluate_all("all => all.map(each => each.dataset.passage)")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def pick(page, label, option):
    page.get_by_role("combobox", name=label).last.click()
    page.get_by_role("option", name=option, exact=True).click()


def idle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def listening(page):
    """Waits until clicks on the page's own buttons reach the server."""
    page.wait_for_function("Boolean(window.footnoteStop)", timeout=120_000)


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab
