//! Occlusion queries.

use ash::vk::{self, QueryResultFlags};

use super::command_buffer::Commands;
use super::convert::translate;
use super::device::Device;
use super::failure::{Failure, guard};
use super::ffi::{Count, Ignored, Out, Slot, Slots};
use super::objects::handles;
use super::offer::limits::POOL_QUERIES;
use crate::model::{Command, QueryPool};

handles!(QueryPool => QueryPool);

pub extern "system" fn create_pool(
    device: Device,
    info: &vk::QueryPoolCreateInfo,
    _: Ignored,
    pool: &mut Out<vk::QueryPool>,
) -> vk::Result {
    device.create(pool, |_| {
        translate!(info.query_type, QueryType: OCCLUSION => ())?;
        if info.query_count > POOL_QUERIES {
            let reason = format!("a pool cannot have over {POOL_QUERIES} queries");
            return Err(Failure::new(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, reason));
        }
        Ok(QueryPool::new(info.query_count))
    })
}

pub extern "system" fn get_results(
    device: Device,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
    size: Count<0, usize>,
    mut bytes: Slots<Out<u8>>,
    stride: u64,
    flags: QueryResultFlags,
) -> vk::Result {
    guard(|| {
        let pool = device.objects.get(pool)?;
        let queries = first..first.saturating_add(count);
        let is_ready = || queries.clone().all(|query| pool.get(query).is_some());
        device.wait(u64::MAX, || !flags.contains(QueryResultFlags::WAIT) || is_ready())?;
        let width = if flags.contains(QueryResultFlags::TYPE_64) { 8 } else { 4 };
        let bytes = bytes.of(size);
        let mut store = |at: usize, number: u64| {
            let most = u64::MAX >> (64 - 8 * width);
            let number = number.min(most).to_le_bytes().into_iter().take(width);
            bytes.iter_mut().skip(at).zip(number).for_each(|(slot, byte)| slot.set(byte));
        };
        let mut outcome = Ok(());
        for (index, query) in queries.clone().enumerate() {
            let at = index * stride as usize;
            let result = pool.get(query);
            if let Some(samples) = result.or(flags.contains(QueryResultFlags::PARTIAL).then_some(0))
            {
                store(at, samples);
            }
            if flags.contains(QueryResultFlags::WITH_AVAILABILITY) {
                store(at + width, result.is_some().into());
            }
            if result.is_none() {
                outcome = Err(vk::Result::NOT_READY.into());
            }
        }
        outcome
    })
}

pub extern "system" fn begin(
    commands: Commands,
    _: vk::QueryPool,
    _query: u32,
    _: vk::QueryControlFlags,
) {
    commands.push(|_| Ok(Command::BeginQuery));
}

pub extern "system" fn end(commands: Commands, pool: vk::QueryPool, query: u32) {
    commands.push(|objects| Ok(Command::EndQuery(objects.get(pool)?, query)));
}

pub extern "system" fn reset(commands: Commands, pool: vk::QueryPool, first: u32, count: u32) {
    let queries = first..first.saturating_add(count);
    commands.push(|objects| Ok(Command::ResetQueries(objects.get(pool)?, queries)));
}

pub extern "system" fn copy_results(
    commands: Commands,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
    buffer: vk::Buffer,
    offset: u64,
    stride: u64,
    flags: QueryResultFlags,
) {
    commands.push(|objects| {
        Ok(Command::CopyQueries {
            pool: objects.get(pool)?,
            queries: first..first.saturating_add(count),
            target: objects.buffer(buffer, offset, vk::WHOLE_SIZE)?,
            stride,
            is_wide: flags.contains(QueryResultFlags::TYPE_64),
            with_availability: flags.contains(QueryResultFlags::WITH_AVAILABILITY),
        })
    });
}

pub extern "system" fn write_timestamp(
    commands: Commands,
    _: vk::PipelineStageFlags,
    _: vk::QueryPool,
    _query: u32,
) {
    commands.push(|_| Err(Failure::invalid("the device has no timestamps")));
}
