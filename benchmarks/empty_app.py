"""The floor: a Streamlit page with one slider and one chart."""

import streamlit as st

height = st.select_slider("Height", range(100), 50)
st.plotly_chart({"data": [{"y": [0, 1]}], "layout": {"title": {"text": f"height {height}"}}})
