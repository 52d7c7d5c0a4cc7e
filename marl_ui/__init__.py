"""All that needs Streamlit, and the `marl-lab` command."""
