import pandas as pd
import streamlit as st

st.set_page_config(page_title="Harbour", layout="wide")
port = st.sidebar.selectbox("Port", ["Dover", "Calais", "Ostend"])
cargo = st.sidebar.multiselect("Cargo", ["Grain", "Timber", "Steel"], ["Grain"])
days = st.sidebar.slider("Days", 2, 12, 5)
unit = st.sidebar.radio("Unit", ["Tonnes", "Crates"])
st.sidebar.date_input("From", pd.Timestamp("2026-03-04"))

st.title(f"Traffic at {port}")
data = pd.DataFrame({name: [len(name) * day % 11 for day in range(days)] for name in cargo})
summary, table, booking = st.tabs(["Summary", "Table", "Booking"])
with summary:
    st.metric(unit, int(data.sum().sum()))
    if st.toggle("Show the chart", True):
        st.line_chart(data, height=200)
    with st.expander("Method"):
        st.write("Each ship is counted when it leaves.")
    if st.button("Refresh"):
        st.toast("The figures are fresh.")
with table:
    st.dataframe(data)
with booking, st.form("booking"):
    ship = st.text_input("Ship")
    crew = st.number_input("Crew", 1, 99, 4)
    pilot = st.checkbox("Needs a pilot")
    if st.form_submit_button("Book"):
        st.success(f"Booked {ship} with {crew} aboard, {'with' if pilot else 'without'} a pilot.")
