{
  "resourceType":"GMWindowsOptions",
  "option_windows_interpolate_pixels":true,
}
