from playwright.sync_api import expect

from tests.support.http_mock import Answer, HttpMock

KEY = "key-7d1f03a9c2"


def test_an_admin_adds_tests_moves_and_deletes_a_connection(page, server, complaints, check_accessible):
    complaints.allow("status of 400")
    playbook = server.api.post("/api/playbooks/", {"document": {"format": 1, "name": "Triage", "tasks": []}})
    dialog = page.get_by_role("dialog")
    with HttpMock() as service, HttpMock() as moved:
        service.on("/v3/*", lambda request: Answer(status=200 if request.headers["x-apikey"] == KEY else 401))
        page.goto("/connections")
        page.get_by_role("button", name="Add a connection").click()
        dialog.get_by_role("button", name="VirusTotal").click()
        dialog.get_by_label("What it is for").fill("<b>Hashes</b>")
        dialog.get_by_label("Base URL").fill("nowhere")
        key = dialog.locator("input[type=password]")
        key.fill("a-wrong-key")
        dialog.get_by_label("Only some playbooks may use it").check()
        dialog.get_by_placeholder("Choose playbooks").click()
        page.get_by_role("option", name="Triage").click()
        dialog.get_by_label("Base URL").press("Enter")
        expect(dialog.get_by_text("The URL must start with https://")).to_be_visible()
        check_accessible(page)
        dialog.get_by_label("Base URL").fill(f"{service.url}/v3")
        dialog.get_by_role("button", name="Add", exact=True).click()

        row = page.get_by_role("row").filter(has_text="<b>Hashes</b>")
        expect(row).to_contain_text("4 per minute")
        expect(row).to_contain_text("1 playbook")
        page.get_by_role("button", name="Test VirusTotal").click()
        expect(page.get_by_text("did not accept the sign-in")).to_be_visible()
        check_accessible(page)

        page.get_by_role("button", name="Edit VirusTotal").click()
        expect(key).to_have_value("")
        key.fill(KEY)
        key.press("Enter")
        expect(page.get_by_text("Test failed")).to_be_hidden()
        page.get_by_role("button", name="Edit VirusTotal").click()
        dialog.get_by_label("Rate limit").fill("")
        dialog.get_by_role("button", name="Save").click()
        expect(row).to_contain_text("None")
        page.get_by_role("button", name="Test VirusTotal").click()
        expect(page.get_by_text("Test passed")).to_be_visible()
        assert KEY not in page.content()
        assert server.api.all("/api/connections/")[0]["playbooks"] == [playbook["id"]]

        page.get_by_role("button", name="Edit VirusTotal").click()
        dialog.get_by_label("Base URL").fill(moved.url)
        expect(dialog.get_by_text("erases the saved secret")).to_be_visible()
        dialog.get_by_role("button", name="Cancel").click()

    page.get_by_role("button", name="Delete VirusTotal").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("No connections yet")).to_be_visible()


def test_an_error_in_a_folded_field_unfolds_it(page, complaints):
    complaints.allow("status of 400")
    dialog = page.get_by_role("dialog")
    page.goto("/connections")
    page.get_by_role("button", name="Add a connection").click()
    dialog.get_by_placeholder("Tasks choose it by this name").fill("Folded")
    dialog.get_by_label("Base URL").fill("https://service.example.com")
    dialog.locator("input[type=password]").fill(KEY)
    dialog.get_by_role("button", name="Certificates").click()
    dialog.get_by_label("Private certificate authority").fill("no certificate")
    dialog.get_by_role("button", name="Certificates").click()
    dialog.get_by_role("button", name="Add", exact=True).click()
    expect(dialog.get_by_label("Private certificate authority")).to_have_attribute("aria-invalid", "true")
