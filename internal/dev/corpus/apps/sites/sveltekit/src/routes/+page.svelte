<script>
  import Panel from "../Panel.svelte";
</script>

<Panel label="Saves" />
