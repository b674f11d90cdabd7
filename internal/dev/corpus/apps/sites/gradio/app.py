import gradio as gr


def quote(ship, port, crew, extras, urgent):
    return f"{ship} to {port} with {extras}: {crew * (20 if urgent else 10)} coins"


def answer(message, history):
    return "", history + [{"role": "user", "content": message}, {"role": "assistant", "content": "Noted: " + message}]


with gr.Blocks(title="Harbour") as app:
    with gr.Tab("Quote"), gr.Row():
        with gr.Column():
            fields = [
                gr.Textbox(label="Ship"),
                gr.Dropdown(["Dover", "Calais", "Ostend"], label="Port"),
                gr.Slider(1, 50, 4, step=1, label="Crew"),
                gr.CheckboxGroup(["Pilot", "Tug", "Fuel"], label="Extras"),
                gr.Checkbox(label="Urgent"),
            ]
        with gr.Column():
            gr.Button("Get a quote").click(quote, fields, gr.Textbox(label="Quote"))
            with gr.Accordion("Terms", open=False):
                gr.Markdown("Prices hold for **one day**.")
    with gr.Tab("Berths"):
        gr.Dataframe([["North", 12], ["South", 7], ["Ferry", 9]], headers=["Berth", "Depth"], interactive=True)
    with gr.Tab("Chat"):
        chat, message = gr.Chatbot(), gr.Textbox(label="Message")
        message.submit(answer, [message, chat], [message, chat])

app.launch(server_name="127.0.0.1", server_port=@PORT@, ssr_mode=False)
