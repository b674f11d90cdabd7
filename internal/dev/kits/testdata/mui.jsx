import * as M from "@mui/material";
import { createRoot } from "react-dom/client";

const each = (render) => ["One", "Two", "Three"].map(render);

createRoot(document.querySelector("#app")).render(
  <>
    <M.Breadcrumbs>
      {each((name) => (
        <M.Link key={name} href="#">
          {name}
        </M.Link>
      ))}
    </M.Breadcrumbs>
    <M.Tabs value={0}>
      {each((name) => (
        <M.Tab key={name} label={name} />
      ))}
    </M.Tabs>
    {["outlined", "filled", "standard"].map((variant) => (
      <M.TextField key={variant} variant={variant} label={variant} required helperText="Help" />
    ))}
    <M.TextField label="Bio" multiline />
    <M.TextField label="Age" type="number" />
    <M.TextField label="Password" type="password" />
    <M.TextField placeholder="Search" type="search" />
    <M.TextField select label="Size" value="Two">
      {each((name) => (
        <M.MenuItem key={name} value={name}>
          {name}
        </M.MenuItem>
      ))}
    </M.TextField>
    <M.Autocomplete
      multiple
      options={["Alien", "Heat"]}
      defaultValue={["Heat"]}
      renderInput={(params) => <M.TextField {...params} label="Films" />}
    />
    {[M.Checkbox, M.Switch, M.Radio].map((Control) =>
      each((name) => <M.FormControlLabel key={name} control={<Control />} label={name} required={name === "Two"} />),
    )}
    <M.Slider aria-label="Volume" />
    <M.Slider value={[1, 5]} getAriaLabel={(i) => `Limit ${i}`} />
    <M.Rating />
    <M.ButtonGroup>
      {each((name) => (
        <M.Button key={name} disabled={name === "Two"}>
          {name}
        </M.Button>
      ))}
    </M.ButtonGroup>
    <M.ToggleButtonGroup value="One">
      {each((name) => (
        <M.ToggleButton key={name} value={name}>
          {name}
        </M.ToggleButton>
      ))}
    </M.ToggleButtonGroup>
    <M.Tooltip title="Delete">
      <M.IconButton>
        <M.SvgIcon />
      </M.IconButton>
    </M.Tooltip>
    <M.Button>
      <M.Badge badgeContent={4}>Inbox</M.Badge>
    </M.Button>
    <M.Chip label="Tag" onClick={() => {}} onDelete={() => {}} />
    <M.List>
      {each((name) => (
        <M.ListItemButton key={name}>
          <M.ListItemText primary={name} secondary="Details" />
        </M.ListItemButton>
      ))}
    </M.List>
    <M.MenuList>
      {each((name) => (
        <M.MenuItem key={name}>{name}</M.MenuItem>
      ))}
    </M.MenuList>
    {each((name) => (
      <M.Accordion key={name}>
        <M.AccordionSummary>{name}</M.AccordionSummary>
        <M.AccordionDetails>
          <M.Button>Inside</M.Button>
        </M.AccordionDetails>
      </M.Accordion>
    ))}
    <M.Stepper nonLinear>
      {each((name) => (
        <M.Step key={name}>
          <M.StepButton>{name}</M.StepButton>
        </M.Step>
      ))}
    </M.Stepper>
    <M.Pagination count={9} showFirstButton />
    <M.TablePagination component="div" count={50} page={0} rowsPerPage={10} onPageChange={() => {}} />
    <M.Alert onClose={() => {}}>Last of all</M.Alert>
  </>,
);
