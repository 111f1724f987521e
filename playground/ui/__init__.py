"""The Streamlit side: page shell, controls and component wrappers."""
