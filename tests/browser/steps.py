from playwright.sync_api import expect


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
