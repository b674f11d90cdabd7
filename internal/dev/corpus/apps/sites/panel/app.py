import panel as pn
from bokeh.plotting import figure

ship = pn.widgets.TextInput(name="Ship")
port = pn.widgets.Select(name="Port", options=["Dover", "Calais", "Ostend"])
days = pn.widgets.IntSlider(name="Days", start=3, end=30, value=12)
cargo = pn.widgets.MultiChoice(name="Cargo", options=["Grain", "Timber", "Steel"], value=["Grain"])
pilot = pn.widgets.Checkbox(name="Needs a pilot")


def chart(count):
    plot = figure(height=300, title="Sailings")
    plot.line(list(range(count)), [day * 7 % 11 for day in range(count)])
    return plot


summary = pn.bind(lambda *values: "Booking: {} to {} with {}, pilot {}".format(*values), ship, port, cargo, pilot)
tabs = pn.Tabs(("Chart", pn.bind(chart, days)), ("Terms", pn.Accordion(("Weather", "Sailings depend on the weather."))))
pn.Row(pn.Column(ship, port, days, cargo, pilot), pn.Column(summary, tabs)).servable(title="Harbour")
