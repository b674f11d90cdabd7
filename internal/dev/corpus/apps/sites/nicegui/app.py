from nicegui import ui


@ui.page("/")
def harbour():
    with ui.dialog() as dialog, ui.card():
        ui.date("2026-03-04")
        ui.button("Done", on_click=dialog.close)
    with ui.tabs() as tabs:
        booking, berths = ui.tab("Booking"), ui.tab("Berths")
    with ui.tab_panels(tabs, value=booking).classes("w-full"):
        with ui.tab_panel(booking):
            ship = ui.input("Ship")
            port = ui.select(["Dover", "Calais", "Ostend"], label="Port", value="Dover")
            ui.slider(min=1, max=50, value=4)
            ui.switch("Pilot")
            ui.radio(["Grain", "Timber"], value="Grain")
            ui.button("Choose a date", on_click=dialog.open)
            ui.button("Book", on_click=lambda: ui.notify(f"Booked {ship.value} to {port.value}"))
            with ui.expansion("Terms"):
                ui.label("Sailings depend on the weather.")
        with ui.tab_panel(berths):
            ui.table(rows=[{"berth": f"Quay {i}", "depth": i * 7 % 13} for i in range(20)], row_key="berth", selection="multiple", pagination=5)


ui.run(host="127.0.0.1", port=@PORT@, show=False, reload=False)
