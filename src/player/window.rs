//! Opens the window, or says plainly why it cannot.

use std::panic;

use anyhow::anyhow;
use ggez::conf::{Backend, WindowMode, WindowSetup};
use ggez::winit::dpi::LogicalSize;
use ggez::winit::event_loop::EventLoop;
use ggez::{Context, ContextBuilder, GameError};

const NO_DISPLAY: &str = "there is no display to open a window on.
Run emberfx from a desktop, or on a virtual display: xvfb-run emberfx";
const NO_DRIVER: &str = "no graphics driver for Vulkan, Metal or DirectX 12 was found.
Update your graphics driver. On Debian or Ubuntu, this one works even without a GPU:
    sudo apt install mesa-vulkan-drivers libvulkan1";
const NO_LIBRARY: &str = "On Debian or Ubuntu, the window needs:
    sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1";
const INSTEAD: &str = "`emberfx render`, `emberfx check` and `emberfx simulate` need no window.";

pub fn open(vsync: bool) -> anyhow::Result<(Context, EventLoop<()>)> {
    let [width, height] = emberfx::View::default().size;
    let mode =
        WindowMode { logical_size: Some(LogicalSize::new(width, height)), ..Default::default() };
    let builder = ContextBuilder::new("emberfx", "emberfx")
        .with_conf_file(false)
        // ggez's fallback to OpenGL cannot present, and announces itself on stdout.
        .backend(Backend::OnlyPrimary)
        .window_setup(WindowSetup::default().title("emberfx").vsync(vsync))
        .window_mode(mode.resizable(true).resize_on_scale_factor_change(true));

    // winit panics where a system library is missing, which is not a bug to show a backtrace for.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(|| builder.build());
    panic::set_hook(hook);

    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let cause = match built {
        Ok(Ok(opened)) => return Ok(opened),
        Ok(Err(GameError::EventLoopError(_))) if has_display => {
            format!(
                "the display cannot be reached. Check that DISPLAY names a running one.\n{NO_LIBRARY}"
            )
        }
        Ok(Err(GameError::EventLoopError(_))) => NO_DISPLAY.into(),
        Ok(Err(GameError::GraphicsInitializationError | GameError::RequestDeviceError(_))) => {
            NO_DRIVER.into()
        }
        Ok(Err(error)) => format!("the window did not open: {error}"),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            format!("the window did not open: {text}\n{NO_LIBRARY}")
        }
    };
    Err(anyhow!("{cause}\n{INSTEAD}"))
}
