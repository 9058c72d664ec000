//! A device, and the steps that most tests share.

use std::ops::Deref;
use std::slice;

use ash::{Entry, StaticFn, vk};
use goldraster_driver::get_instance_proc_addr;

pub fn entry() -> Entry {
    unsafe { Entry::from_static_fn(StaticFn { get_instance_proc_addr }) }
}

/// What it has made ends with it.
pub struct Gpu {
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub queue: vk::Queue,
}

pub struct Buffer {
    pub handle: vk::Buffer,
    address: *const u32,
    count: usize,
}

impl Buffer {
    pub fn words(&self) -> Vec<u32> {
        unsafe { slice::from_raw_parts(self.address, self.count) }.into()
    }
}

pub const COLOR_LAYER: vk::ImageSubresourceLayers = vk::ImageSubresourceLayers {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    mip_level: 0,
    base_array_layer: 0,
    layer_count: 1,
};

pub const ALL_COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: vk::REMAINING_MIP_LEVELS,
    base_array_layer: 0,
    layer_count: vk::REMAINING_ARRAY_LAYERS,
};

impl Gpu {
    pub fn new() -> Self {
        let offered = unsafe { entry().enumerate_instance_extension_properties(None) }.unwrap();
        let names: Vec<_> = offered.iter().map(|it| it.extension_name.as_ptr()).collect();
        let info = vk::InstanceCreateInfo::default().enabled_extension_names(&names);
        let instance = unsafe { entry().create_instance(&info, None) }.unwrap();
        let physical = unsafe { instance.enumerate_physical_devices() }.unwrap()[0];
        let device = open(&instance, physical, vk::DeviceCreateInfo::default()).unwrap();
        let queue = unsafe { device.get_device_queue(0, 0) };
        Self { instance, physical, device, queue }
    }

    /// It starts a little way into its memory.
    pub fn buffer(&self, words: &[u32]) -> Buffer {
        const OFFSET: u64 = 128;
        let size = size_of_val(words) as u64;
        let usage = vk::BufferUsageFlags::from_raw(0x1ff);
        unsafe {
            let handle = self
                .create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None)
                .unwrap();
            let memory =
                self.allocate(self.get_buffer_memory_requirements(handle).size + OFFSET).unwrap();
            self.bind_buffer_memory(handle, memory, OFFSET).unwrap();
            let address =
                self.map_memory(memory, OFFSET, size, Default::default()).unwrap().cast::<u32>();
            address.copy_from(words.as_ptr(), words.len());
            Buffer { handle, address, count: words.len() }
        }
    }

    pub fn allocate(&self, size: u64) -> Result<vk::DeviceMemory, vk::Result> {
        unsafe {
            self.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None)
        }
    }

    pub fn image(
        &self,
        format: vk::Format,
        width: u32,
        height: u32,
    ) -> Result<vk::Image, vk::Result> {
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::from_raw(0x17));
        unsafe {
            let image = self.create_image(&info, None)?;
            let memory = self.allocate(self.get_image_memory_requirements(image).size)?;
            self.bind_image_memory(image, memory, 0).map(|()| image)
        }
    }

    /// The texels of an image that has four bytes in each.
    pub fn read_image(&self, image: vk::Image, width: u32, height: u32) -> Vec<u32> {
        let buffer = self.buffer(&vec![0; (width * height) as usize]);
        let region = vk::BufferImageCopy::default()
            .image_subresource(COLOR_LAYER)
            .image_extent(vk::Extent3D { width, height, depth: 1 });
        self.run(|commands| unsafe {
            self.cmd_copy_image_to_buffer(
                commands,
                image,
                vk::ImageLayout::GENERAL,
                buffer.handle,
                &[region],
            );
        });
        buffer.words()
    }

    /// A command buffer that has begun, in a pool of its own.
    pub fn begin(&self, level: vk::CommandBufferLevel) -> vk::CommandBuffer {
        unsafe {
            let pool = self.create_command_pool(&Default::default(), None).unwrap();
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).level(level);
            let commands = self.allocate_command_buffers(&info.command_buffer_count(1)).unwrap()[0];
            let inherited = vk::CommandBufferInheritanceInfo::default();
            let begin = vk::CommandBufferBeginInfo::default().inheritance_info(&inherited);
            self.begin_command_buffer(commands, &begin).unwrap();
            commands
        }
    }

    pub fn record(&self, record: impl FnOnce(vk::CommandBuffer)) -> vk::CommandBuffer {
        let commands = self.begin(vk::CommandBufferLevel::PRIMARY);
        record(commands);
        unsafe { self.end_command_buffer(commands) }.unwrap();
        commands
    }

    pub fn submit(
        &self,
        buffers: &[vk::CommandBuffer],
        fence: vk::Fence,
    ) -> Result<(), vk::Result> {
        let submit = vk::SubmitInfo::default().command_buffers(buffers);
        unsafe { self.queue_submit(self.queue, &[submit], fence) }
    }

    pub fn run(&self, record: impl FnOnce(vk::CommandBuffer)) {
        self.submit(&[self.record(record)], vk::Fence::null()).unwrap();
        unsafe { self.queue_wait_idle(self.queue) }.unwrap();
    }

    pub fn fence(&self) -> vk::Fence {
        unsafe { self.create_fence(&Default::default(), None) }.unwrap()
    }
}

pub fn open(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    info: vk::DeviceCreateInfo,
) -> Result<ash::Device, vk::Result> {
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    unsafe { instance.create_device(physical, &info.queue_create_infos(&queues), None) }
}

impl Deref for Gpu {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.device
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        unsafe {
            self.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
