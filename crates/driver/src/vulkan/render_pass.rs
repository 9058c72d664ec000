//! Render passes and framebuffers.

use std::sync::Arc;

use ash::vk;
use goldraster_core::Store;

use super::device::Device;
use super::failure::{Failure, Outcome};
use super::ffi::{Given, Ignored, Out, Slot};
use super::objects::handles;
use crate::model::{Attachment, ImageView, RenderPass, Subpass};

handles!(RenderPass => RenderPass, Framebuffer => Framebuffer);

pub struct Framebuffer {
    pub views: Arc<[Arc<ImageView>]>,
    pub layers: u32,
}

pub extern "system" fn create_render_pass(
    device: Device,
    info: &Given<vk::RenderPassCreateInfo>,
    _: Ignored,
    pass: &mut Out<vk::RenderPass>,
) -> vk::Result {
    device.create(pass, |_| {
        let attachments: Vec<_> = info.descriptions().iter().map(attachment).collect();
        let subpasses = info.passes().iter().map(|it| subpass(it, attachments.len()));
        Ok(RenderPass { subpasses: subpasses.collect::<Outcome<_>>()?, attachments })
    })
}

fn attachment(description: &vk::AttachmentDescription) -> Attachment {
    let store =
        |op| if op == vk::AttachmentStoreOp::DONT_CARE { Store::Discard } else { Store::Keep };
    Attachment {
        clears: description.load_op == vk::AttachmentLoadOp::CLEAR,
        store: store(description.store_op),
        clears_stencil: description.stencil_load_op == vk::AttachmentLoadOp::CLEAR,
        stencil_store: store(description.stencil_store_op),
    }
}

fn subpass(description: &Given<vk::SubpassDescription>, count: usize) -> Outcome<Subpass> {
    let number = |reference: &vk::AttachmentReference| match reference.attachment {
        vk::ATTACHMENT_UNUSED => Ok(None),
        number if (number as usize) < count => Ok(Some(number as usize)),
        number => Err(Failure::invalid(format!("a pass of {count} has no attachment {number}"))),
    };
    let numbers = |references: &[_]| references.iter().map(number).collect::<Outcome<_>>();
    Ok(Subpass {
        inputs: numbers(description.inputs())?,
        colors: numbers(description.colors())?,
        resolves: numbers(description.resolves())?,
        depth_stencil: description.depth_stencil().map_or(Ok(None), number)?,
    })
}

pub extern "system" fn create_framebuffer(
    device: Device,
    info: &Given<vk::FramebufferCreateInfo>,
    _: Ignored,
    framebuffer: &mut Out<vk::Framebuffer>,
) -> vk::Result {
    device.create(framebuffer, |objects| {
        let views = info.views().iter().map(|&view| objects.get(view));
        Ok(Framebuffer { views: views.collect::<Outcome<_>>()?, layers: info.layers })
    })
}

pub extern "system" fn get_render_area_granularity(
    _: Device,
    _: vk::RenderPass,
    granularity: &mut Out<vk::Extent2D>,
) {
    granularity.set(vk::Extent2D { width: 1, height: 1 });
}
